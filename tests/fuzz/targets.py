"""Each of our own readers, as a function of any bytes. One fails by raising, or by being slow."""

import json
import os
import shutil
import tempfile
from contextlib import suppress
from datetime import date
from functools import cache
from pathlib import Path

from rally_lint import engine
from rally_lint.cli.coord import status_output
from rally_lint.context import Context
from rally_lint.errors import UnreadableError
from rally_lint.history.change import Change
from rally_lint.hooks.late import patches, shell
from rally_lint.hosts.catalog import hosts_with_hooks
from rally_lint.hosts.event import Event
from rally_lint.lint.uncached.channel_files import check_channel
from rally_lint.ops.channel import identify, open_channel
from rally_lint.ops.project import open_project
from rally_lint.ops.status import status
from rally_lint.ops.writes import UnknownResultError
from rally_lint.parse.file import parse
from rally_lint.parse.path_lists import claims_in, globs_in
from rally_lint.settings import Settings
from rally_lint.text import globs
from rally_lint.text.encoding import decode
from rally_lint.text.source import Source
from rally_lint.text.splice import spliced
from tests.support import COORD, EXAMPLE, MEMORY, SYSTEM, THREAD, example

TODAY = date(2026, 6, 1)
PLACES = (THREAD, MEMORY, SYSTEM, COORD, ".ai/CURRENT_TASK.md", ".ai/commands/a.md", ".ai/messages/a.yaml", "a.md")
CHANNEL_FILES = ("changes.jsonl", "sessions/a.json", "inbox/all.jsonl", "rally/lead.json", "config.json", "revision")
CHANNEL_FILES += ("inbox/.acks/codex/a.json", "rally/current.json")


def lint(path, text):
    settings, source = Settings(), Source(path, text)
    for found in engine.lint(parse(source, settings.catalog), settings, Context(today=TODAY)):
        assert (1, 1) <= (found.line, found.column) <= (found.end_line, found.end_column), found
        assert found.end_line <= source.text.count("\n") + 1, found
        assert found.fix is None or spliced(source.text, found.fix.edits) != source.text, found


def documents(data):
    """The first byte chooses where the file is."""
    with suppress(UnreadableError):
        path, text = PLACES[sum(data[:1]) % len(PLACES)], decode(data[1:])
        lint(path, text)
        if guard := Settings().layout.classify(path).protection:
            versions = ({path: Source(path, one)} for one in (example(path), text))
            Change({path: guard}, *versions, Settings().catalog, TODAY).losses(path)


def calls(data):
    lint("CLAUDE.md", f"```js\nSendMessage({data.decode(errors='replace')}\n```\n")


def glob_pairs(data):
    one, _, other = data.decode(errors="replace").partition("\n")
    list(globs_in(one)), list(claims_in(one))
    first, second = globs.Glob(one), globs.Glob(other)
    first.matches(other)
    with suppress(UnreadableError):
        if (shared := first.shared_path(second)) is not None and globs.composed(shared) == shared:
            assert first.matches(shared)
            assert second.matches(shared)


@cache
def scratch_folder():
    return Path(tempfile.mkdtemp())


class ScratchEvent(Event):
    """Keeps a path that the fuzzer makes up, such as `/`, from being walked."""

    def absolute(self, path, start=None):
        return os.path.join(scratch_folder(), "none", super().absolute(path, start).lstrip("/"))


def patch_texts(data):
    """Read as a patch and as a shell command. Nothing is run or written."""
    text, event = data.decode(errors="replace"), ScratchEvent(hosts_with_hooks()["claude"], "PreToolUse")
    for write in (*patches.writes(text, event.absolute), *shell.writes(text, event, [])):
        with suppress(UnknownResultError):
            write.result(lambda _: example(MEMORY))


def channel_records(data):
    """The first byte chooses the file."""
    root = scratch_folder()
    shutil.rmtree(channel := root / "channel", ignore_errors=True)
    file = channel / CHANNEL_FILES[sum(data[:1]) % len(CHANNEL_FILES)]
    file.parent.mkdir(parents=True)
    file.write_bytes(data[1:])
    opened = open_channel(root, str(channel))
    me = identify(root, opened, tool="codex", session_id="a")
    now = status(open_project(root), opened, me, in_flight=["src/**"])
    "".join(status_output.lines(status_output.full(now, root, me, opened.recent(20)))).encode()
    json.dumps(opened.unread(me, from_start=True), allow_nan=False)
    check_channel(root, channel, channel, Settings())


def document_seeds():
    files = (file for file in sorted(EXAMPLE.rglob("*")) if file.suffix in (".md", ".yaml"))
    for file in files:
        path = file.relative_to(EXAMPLE).as_posix()
        namesakes = (at for at, place in enumerate(PLACES) if place == path or place[:8] == path[:8] != ".ai/hand")
        yield bytes([next(namesakes, 0)]) + file.read_bytes()


PATCH = (
    b"*** Begin Patch\n*** Update File: a.md\n*** Move to: b.md\n@@ ## Preferences\n \n-- x\n+- y\n*** End of File\n"
)
RECORD = b'{"ts":1.7e9,"kind":"escalation","tool":"a","model":"m","run_id":"r","revision":1,"payload":{"reason":"x"}}\n'
TARGETS = {
    "documents": (documents, list(document_seeds())),
    "calls": (
        calls,
        [
            b'{type: "message", recipient: \'a\', content: `## Question\n${x}`, summary: "a" + b, /* c */ n: [1e3]})',
            b'to="a", message=f"""\n## Failure Report\\n\\u00e9""", summary=None) # x',
            b'{"to": "*", "message": {"type": "shutdown_response", "request_id": "1", "approve": true}, ...rest})',
        ],
    ),
    "globs": (glob_pairs, [b"src/**/{a,b}*.py\nsrc/[!x-z]?/", b"`app/[id]/x.tsx`, docs (only) not `a/`\n./**/*.tsx"]),
    "patches": (
        patch_texts,
        [
            PATCH + b"*** Add File: c\n+x\n*** Delete File: d\n*** End Patch",
            b"cd a && apply_patch <<'E'\n" + PATCH + b"E\n",
            b"(cd \"a b\"; sed -i s/a/b/ x{1,2}* | tee -a y 2>&1 >> z); git mv -t a b\\ c; rm -r 'd' # e",
        ],
    ),
    "channel": (
        channel_records,
        [
            b"\0" + RECORD + RECORD.replace(b'"reason":"x"', b'"acknowledges":1'),
            b'\0{"schema":"agent-rally.fact.v1","kind":"retract","event_id":"e","bl_payload":{"retracts":"f"}}\n',
            b'\1{"session_id":"b","tool":"t","heartbeat_ts":4e9,"owns":["src/*"],"files_in_flight":["a"],"cwd":"/a"}',
            b'\2{"id":"i","from":"t","ts":"2026-05-04T10:00:00Z","requires_ack":true,"payload":{"message":"m"}}\n',
            b'\3{"lead":{"session_id":"b","tool":"t","lease_until":"2096-05-04T10:00:00+00:00"},"run_id":"r"}',
            b'\4{"heartbeat_minutes":15}',
            b"\00512",
            b'\6{"session_id":"a","direct":{"line_count":1},"broadcast":{"line_count":2}}',
        ],
    ),
}
