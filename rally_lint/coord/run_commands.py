"""Starts, changes and closes a run: its coord file and the channel together."""

import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from itertools import count
from pathlib import Path

from rally_lint.channel import data, lease, presence
from rally_lint.channel.channel import Channel, RefusedError, check_size, ownership
from rally_lint.channel.data import Json
from rally_lint.coord import runs
from rally_lint.coord.run_edits import RunEditor, new_run
from rally_lint.coord.status import Status
from rally_lint.disk import files
from rally_lint.disk.atomic import create_atomically
from rally_lint.disk.editing import Draft
from rally_lint.errors import RallyError, UnreadableError
from rally_lint.kinds.catalog import Catalog
from rally_lint.model import piece_ids
from rally_lint.model.run import Step
from rally_lint.parse.file import parse
from rally_lint.text.source import Source
from rally_lint.text.splice import Edit
from rally_lint.text.wording import quote

# Given a file's text before and after, raises `RefusedError` if the edit adds an error.
Vet = Callable[[Source | None, Source], None]
# In the channel, since that is what all worktrees share.
_LOCK = "rally/coord-files.lock"


class RunCommands:
    def __init__(self, channel: Channel, catalog: Catalog, vet: Vet, named: str | None = None) -> None:
        self.channel = channel
        self.place = channel.place
        self.catalog = catalog
        self.vet = vet
        self.named = named
        self.runs = runs.Runs(self.place, lambda: catalog)

    def start(self, topic: str, scope: str, verifier: str | None) -> Json:
        me, name = self.channel.me, re.sub(r"-\d{4}-\d\d-\d\d$", "", "-".join(topic.split()))
        if not re.fullmatch(r"\w[\w.-]{0,79}", name) or ".." in name:
            raise RallyError(f"{quote(topic)} cannot be a topic. Use letters, digits and hyphens.")
        today = datetime.now(UTC).date().isoformat()
        verifier = verifier or ("claude_code" if me.tool == "codex" else "codex")
        text = new_run(
            {"TITLE": name.replace("-", " "), "DATE": today, "OWNER": me.tool, "VERIFIER": verifier, "SCOPE": scope}
        )
        self.vet(None, Source(f"{runs.FOLDER}/{name}-{today}.md", text))
        check_size({"scope": scope})
        self.channel.be_present()
        with self.channel.store.lock(_LOCK):
            # By topic and not by date, so that a run goes on past midnight.
            same = re.compile(re.escape(name) + r"(-\d{4}-\d\d-\d\d(-\d+)?)?\.md", re.IGNORECASE)
            live = [state.path for state in self.runs.live(None) if same.fullmatch(state.path.name)]
            path = live[0] if live else self._unused_path(f"{name}-{today}")
            is_new = not live and create_atomically(self._inside(path), text.encode())
        action = "bootstrapped" if is_new else "joined-existing-coord"
        payload = {
            "from": me.tool,
            "topic": name,
            "scope": scope,
            "session_id": me.session_id,
            "coord_file": str(path),
            "action": action,
        }
        if is_new:
            revision = self.channel.post("handoff", payload | {"ownership": ownership([], [])}, phase="bootstrap")
        else:
            revision = self.channel.post("phase", payload | {"phase": action}, phase=action)
        return {
            "action": action,
            "coord_file": str(path),
            "channel_revision": revision,
            "session_id": me.session_id,
            "presence_written": True,
            "errors": [],
        }

    def _inside(self, path: Path) -> str:
        try:
            return files.resolve_inside(*runs.home_of(self.place, path))
        except UnreadableError as error:
            raise RallyError(f"{runs.FOLDER} was not written, because {error.reason}.") from None

    def _unused_path(self, stem: str) -> Path:
        folder = self.place.root / runs.FOLDER
        names = (f"{stem}{f'-{number}' * (number > 1)}.md" for number in count(1))
        used = [checkout / runs.FOLDER / inner for checkout in self.place.checkouts for inner in ("", "archived")]
        return folder / next(name for name in names if not any((other / name).exists() for other in used))

    @contextmanager
    def _editing(self) -> Iterator[tuple[RunEditor, list[Edit], Path]]:
        # A channel that cannot be written should stop the command before the file changes.
        self.channel.be_present()
        with self.channel.store.lock(_LOCK):
            path = self.runs.only(self.named)
            if path is None:
                raise RallyError("There is no coord file. Start a run with `coord init TOPIC SCOPE`.")
            draft = Draft(*runs.home_of(self.place, path))
            before = draft.source
            edits: list[Edit] = []
            yield RunEditor(parse(before, self.catalog, self.catalog["coord"])), edits, path
            draft.apply(edits)
            self.vet(before, draft.source)
            draft.save()

    def _posted(self, path: Path, kind: str, payload: Json) -> Json:
        try:
            revision = self.channel.post(
                kind, payload | {"coord_file": str(path), "session_id": self.channel.me.session_id}
            )
        except RallyError as error:
            raise RallyError(f"{path.name} was changed, but nothing was posted. {error}") from None
        return {"coord_file": str(path), "channel_revision": revision, "step": payload["step"]}

    def add_piece(self, name: str, title: str, owner: str, packet: Json, criteria: Sequence[str]) -> Json:
        if any("`" in glob or not glob.isprintable() for glob in packet["owns"] + packet["does_not_own"]):
            raise RallyError("A glob cannot hold a backtick or a control character.")
        owns, disowns = (", ".join(f"`{glob}`" for glob in packet[key]) for key in ("owns", "does_not_own"))
        written = {
            "Owns": owns,
            "Does not own": disowns or "anything else",
            "Interface contract": packet["interface_contract"],
            "Integration checkpoint": packet["integration_checkpoint"],
        }
        with self._editing() as (editor, edits, path):
            edits += editor.add_piece(name, title, owner, written, criteria)
        payload = {
            "from": self.channel.me.tool,
            "to": owner,
            "step": name,
            "summary": title,
            "action": "piece-added",
            "ownership": packet,
        }
        return {"action": "piece-added"} | self._posted(path, "handoff", payload)

    def set_status(self, name: str, status: str) -> Json:
        with self._editing() as (editor, edits, path):
            step = editor.step(name)
            edits += editor.set_status(step, status)
        return {"action": "step-updated", "status": status} | self._posted(
            path, "phase", {"phase": "step", "step": step.id, "summary": status}
        )

    def add_verdict(self, name: str, verdict: str, fields: Mapping[str, str]) -> Json:
        tool = self.channel.me.tool
        check_size(dict(fields))
        with self._editing() as (editor, edits, path):
            step = editor.step(name) if editor.run.pieces else editor.run.steps.get(piece_ids.key_of(name), Step(name))
            heading = (
                f"{datetime.now(UTC):%Y-%m-%d %H:%M} UTC — "
                f"{re.sub(r'[^A-Za-z0-9_-]+', '_', tool.partition(':')[0])} {verdict}"
            )
            edits += editor.add_verdict(step, heading, tool, verdict, fields)
        payload = {"step": step.id, "verdict": verdict} | {
            label.lower().replace(" ", "_"): value for label, value in fields.items() if value
        }
        return {"action": "verdict-posted", "verdict": verdict} | self._posted(path, "feedback", payload)

    def close(self) -> Json:
        channel, me = self.channel, self.channel.me
        channel.be_present()
        with channel.store.lock(_LOCK):
            path = self.runs.only(self.named)
            status = Status(self.place, me, self.runs, self.named)
            state, action = status.verdict
            if state == "blocked" or any(run.problem for run in status.runs):
                why = "is blocked" if state == "blocked" else "has a coord file that cannot be read"
                raise RefusedError(
                    f"The run {why}, so it stays open. See `coord status`.",
                    {"status": state, "required_action": action},
                )
            archived = self._archive(path) if path else None
        with suppress(RefusedError):
            lease.change(channel, "relinquish")
        revision = channel.post(
            "phase", {"phase": "run-closeout", "session_id": me.session_id, "coord_file": archived, "outcomes": []}
        )
        rotated = channel.rotate()
        channel.store.delete(presence.file_of(me.session_id))
        return {"action": "closed", "archived": archived, "rotated": rotated, "channel_revision": revision}

    def _archive(self, path: Path) -> str:
        target = path.parent / "archived" / path.name
        if target.exists() or path.parent.name == "archived":
            raise RefusedError(f"{path.name} is already in archived/. Rename one of the two.")
        target.parent.mkdir(exist_ok=True)
        os.rename(path, self._inside(target))
        pointer = path.parent / "active.json"
        with suppress(OSError):
            if os.path.basename(str((data.parsed(pointer.read_bytes()) or {}).get("coord_file"))) == path.name:
                pointer.unlink()
        return str(target)
