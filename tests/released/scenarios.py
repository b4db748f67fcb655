"""What is asked of the program. Each scenario starts in a new copy of the ferry example."""

import json
import shutil
import socket
import subprocess
import time
import urllib.request
from functools import partial

from tests.released import editor
from tests.released.hosts import HOSTS, event, shell_event, write_event
from tests.released.sandbox import HERE, MEMORY

FORMATS = ("text", "concise", "json", "github", "sarif", "gitlab", "junit")
FAULTY = ".ai/handoffs/handoff.md"
CODEX = "--tool codex --session-id codex-1"
CLAUDE = "--tool claude_code --session-id claude-1"
PACKET = "--interface-contract cents --integration-checkpoint 'tests pass' --criteria 'No guessing'"
HANDOFF = """\
## Handoff: Fares

**From:** Codex
**To:** Claude Code

**Created:**
- `src/fares.py`: the price of a crossing

**Ready for Review:**
- Is the rounding right?
"""
EVERY_SETTING = """\
profile = "protocol"
exclude = [".ai/handoffs/team.md"]
append-only = ["docs/index.md"]
rules = { self-review = "info" }
summary = { min-words = 2, max-words = 3 }
team = { lead = "rally", members = ["codex", "claude_code"] }
hooks = { peer-paths = "deny" }
gate = { exempt = ["web/**"] }
kinds.handoff = { paths = ["notes/*.md"], aliases = { From = ["Von"] } }
kinds.incident = { schema = "incident.json" }
"""


def released(sort):
    """The released names of one sort, such as `rule`."""
    lines = (HERE / "surface.txt").read_text("utf-8").splitlines()
    return [line.removeprefix(f"{sort} ") for line in lines if line.startswith(f"{sort} ")]


def start_branch_with_handoff(box):
    box.git("switch", "-q", "-c", "fares")
    box.write("src/fares.py", "FARE = 450\n")
    box.write(".ai/handoffs/fares.md", HANDOFF)
    box.commit()


def manual(box):
    commands = [name.removeprefix("rally-lint").strip() for name in released("command")]
    box.record_in_one_process([f"{command} --help".strip() for command in commands], match="words")
    box.record_in_one_process([f"explain {name}" for name in released("rule") + released("kind")], match="words")
    box.record_in_one_process(["--version", *(f"new {name}" for name in released("template"))])
    box.record("rules", match="lines")


def mistakes(box):
    box.record_in_one_process(
        [
            "chek",
            "check missing.md",
            "check --no-such-flag",
            "check --select no-such-rule",
            "check --base no-such-branch",
            "digest missing.md",
            "memory ad",
            "memory add Title",
            "memory archive --before someday",
            "memory redact 'No such entry' --reason none",
            "new handoff --form Codex",
            "coord ack 99",
            "coord status --coordination-file missing.md",
            "schema infer missing.md",
            "site build",
        ]
    )
    lists_choices = ["check --format xml", "check --kind nothing", "explain nothing", "new nothing", "install nothing"]
    box.record_in_one_process([*lists_choices, "memory", "site", "schema"], match="words")
    box.write("rally-lint.toml", 'profil = "relaxed"\n')
    box.record("check", note="unknown setting")
    box.record("doctor", note="unknown setting", match="lines")
    box.write("rally-lint.toml", "profile = \n")
    box.record("gate", note="broken configuration")
    (box.root / "rally-lint.toml").unlink()
    box.write("rally-lint-baseline.json", "{")
    box.record("check", note="broken baseline")


def check_clean(box):
    box.record("", note="no command")
    box.record("check", note="nothing changed")
    box.record_in_one_process([f"check --format {form}" for form in FORMATS if form != "sarif"])
    box.record("check", note="in a folder", cwd="src")
    box.record(".ai/handoffs --no-cache --strict")
    shutil.rmtree(box.root / ".git")
    box.record("check", note="without git")
    box.record("gate", note="without git")


def check_faulty(box):
    box.add_faulty_examples()
    for form in FORMATS:
        box.record(f"check --format {form}", match="lines" if form == "sarif" else "exact")
    box.record_in_one_process(
        [
            "check --profile relaxed --format concise",
            "check --select self-review --format concise",
            "check --ignore self-review --format concise",
            f"check {FAULTY} --kind question --format concise",
        ]
    )
    box.record("check --format json --output report.json")
    box.record("check --format github", note="summary", env={"GITHUB_STEP_SUMMARY": str(box.root / "summary.txt")})
    box.record("check - --stdin-filename .ai/handoffs/piped.md", stdin=box.read(FAULTY))
    box.git("add", FAULTY)
    box.record("check --staged --format concise")
    box.record("check --write-baseline")
    box.record("check", note="with a baseline")
    box.record("check --no-baseline --format concise")


def fixes(box):
    misspelt = HANDOFF.replace("Ready for Review", "Ready for Reveiw")
    box.write(FAULTY, misspelt + "\n## Review: Fares\n\n**Reviewer:** Claude Code\n**Status:** Aproved\n")
    box.record("check --diff")
    box.record("check --fix")
    box.record("check --fix --unsafe-fixes")
    box.record("check - --fix --stdin-filename .ai/handoffs/piped.md", stdin=misspelt)


def settings(box):
    box.write("rally-lint.toml", EVERY_SETTING)
    box.write("incident.json", '{"x-rally-heading": "Incident: <subject>", "required": ["Cause"]}')
    box.commit()
    box.git("switch", "-q", "-c", "work")
    box.add_faulty_examples()
    box.write("notes/fares.md", HANDOFF.replace("From", "Von") + "\n## Incident: Blank board\n\nAt noon.\n")
    box.write("docs/index.md", "Gone.\n")
    box.append("web/board.html", "<p>Fares</p>\n")
    box.record("gate --format json")
    box.record("rules", match="lines")
    (box.root / "rally-lint.toml").unlink()
    box.write("pyproject.toml", '[tool.rally-lint]\nrules = { self-review = "off" }\n')
    box.record(f"check {FAULTY} --format concise", note="pyproject.toml")


def history(box):
    box.git("switch", "-q", "-c", "work")
    box.edit(MEMORY, "- Caching the board for more than a minute\n", "")
    box.edit(".ai/SYSTEM.md", "50 cm", "20 cm")
    box.record("check")
    box.commit()
    box.record("check --base main --format json")
    box.record("memory audit")
    box.record("memory audit --json")
    box.record("memory restore")
    box.record("memory add 'Less clearance' --decision '20 cm' --rationale 'New hull' --amends")
    box.record("check", note="restored and amended")


def gate(box):
    box.record("gate", note="a verdict is open")
    shutil.rmtree(box.root / ".build-loop")
    box.commit()
    start_branch_with_handoff(box)
    box.record("gate", note="not reviewed")
    box.record("digest .ai/handoffs/fares.md")
    box.record("new review --thread fares --status Approved --reviewer 'Claude Code'")
    box.commit()
    box.record("gate", note="approved")
    box.record("gate --format json", note="approved")
    box.append("src/fares.py", "CHILD = 200\n")
    forms = [form for form in FORMATS if form != "sarif"]
    box.record_in_one_process([f"gate --base main --format {form}" for form in forms])
    box.record("gate --format sarif", match="lines")


def memory(box):
    box.record_in_one_process(["memory list", "memory list --json", "memory search reading", "memory search zebra"])
    box.record("memory search reading lower --json")
    box.record("memory add Fares --decision Cents --rationale Exact --pattern 'Use int' --supersedes centimetres")
    box.record("memory archive --before 2026-05-01")
    box.record("memory redact Interpolate --reason Private --text 'harbour office'")
    box.record(f"memory redact Preferences --rationale Private --file {MEMORY}")
    box.record("memory restore")
    box.record("check")


def merge_driver(box):
    base = box.read(MEMORY)
    entry = "### 2026-05-08: {0}\n\n**Decision:** {0}\n**Rationale:** Asked for\n\n### 2026-05-06"
    box.write("base.txt", base)
    box.write("ours.txt", base.replace("### 2026-05-06", entry.format("Ours")))
    box.write("theirs.txt", base.replace("### 2026-05-06", entry.format("Theirs")))
    box.record("memory merge base.txt ours.txt theirs.txt")
    box.write("ours.txt", base.replace("a minute", "an hour"))
    box.write("theirs.txt", base.replace("a minute", "a day"))
    box.record("memory merge base.txt ours.txt theirs.txt", note="conflict")


def authoring(box):
    box.write("src/fares.py", "FARE = 450\n")
    box.record("new handoff --thread fares --from Codex --to 'Claude Code' --ready-for-review 'Is it right?'")
    box.record("new question --write")
    box.record("new review --status Maybe --thread fares --reviewer Cursor")
    for day in ("monday", "tuesday"):
        box.write(f"notes/{day}.md", f"# Shift: {day}\n\n**Skipper:** Codex\n\n## Weather\n\nCalm on {day}.\n")
    box.record("schema infer notes/monday.md notes/tuesday.md --name shift")
    box.record("schema infer notes/monday.md notes/tuesday.md --name shift --write")
    box.record("new shift")


def init(box):
    box.add_faulty_examples()
    box.record("init --dry-run")
    box.record("init --yes --ci github --pre-commit --source https://example.com/rally-lint@v1")
    for folder in (".ai", ".build-loop", ".github"):
        shutil.rmtree(box.root / folder)
    for file in box.root.glob("rally-lint*"):
        file.unlink()
    box.commit()
    box.record("init -y --ci gitlab", note="no documents")


def coord_messages(box, form):
    def coord(line, who=CODEX, **options):
        box.record(f"coord {line} {who} {form}".strip(), **options)

    coord("status", note="no channel")
    coord("announce 'Starting on tides' --owns 'src/**' --does-not-own 'web/**' --model m1 --run-id r1")
    coord("lead claim")
    coord("lead claim", CLAUDE)
    coord("lead renew --renew-every-minutes 5")
    coord("send claude_code 'Please look at the tide table today' --requires-ack")
    coord("inbox", CLAUDE)
    coord("inbox --sent")
    coord("escalate 'The table is missing' --needs 'a decision'", CLAUDE)
    coord("status --full --check --files-in-flight src/tides.py", CLAUDE)
    coord("watch --iterations 1")
    coord("ack 5 --reason Found")
    coord("lead transfer --to-session-id claude-1")
    coord("lead relinquish", CLAUDE)
    box.record_in_one_process([f"coord {line} {CODEX} {form}" for line in ("where", "lead status", "inbox --all")])
    box.record_in_one_process([f"coord {line} {CODEX} {form}" for line in ("docs", "help")], match="words")
    box.record_in_one_process([f"coord boundary {CODEX} {form}"])


def coord_run(box, form):
    def coord(line, who=CODEX, **options):
        box.record(f"coord {line} {who} {form}".strip(), **options)

    coord("close", note="blocked")
    shutil.rmtree(box.root / ".build-loop/coordination")
    box.commit()
    coord("init fares 'Charge for crossings' --verifier claude_code")
    coord(f"piece P1 Fares --owns 'src/**' {PACKET}")
    coord(f"piece P2 Refunds --owner cursor --owns src/refunds.py {PACKET}")
    coord("step P1 done", note="too early")
    coord("verdict P1 PASS --evidence 'Looks fine'")
    coord("verdict P1 VARIANCE --evidence 'Rounds up' --impact Overcharges --requested-action 'Round down'", CLAUDE)
    coord("verdict P1 PASS --evidence '14 tests pass'", CLAUDE)
    coord("step P1 done")
    coord("close")


def coord_boundary(box):
    tides = {"purpose": "Tides", "skill_entrypoints": ["src/*.py"], "owns": ["src"]}
    tides["forbidden_parent_imports"] = ["harbour.py"]
    box.write("harbour.py", "")
    box.write("boundary.json", json.dumps({"plugins": {"tides": tides}}))
    line = "coord boundary --repo . --manifest boundary.json --check"
    box.record_in_one_process([line, f"{line} --json"])
    box.append("src/tides.py", "import harbour\n")
    box.record(line, note="forbidden import")
    box.record(f"{line} --json", note="forbidden import")


def install(box):
    box.write(".claude/settings.json", '{"model": "mine"}\n')
    box.record("install claude --dry-run", match="words")
    box.record("install claude codex cursor", match="lines")
    box.record_value("driver", [box.git("config", "merge.rally-memory.driver")])
    box.record("install claude codex cursor", note="again")
    box.record("doctor", match="lines")
    box.record("install codex --program 'python -m rally_lint'", match="lines")
    box.record("uninstall cursor", match="lines")
    box.record("uninstall", match="lines")


def hook(box, host):
    def send(note, payload):
        box.record(f"hook --host {host}", note=note, stdin=payload)

    root = box.root
    send("start", event(host, root, "SessionStart"))
    send("write to code", write_event(host, root, "src/fares.py", "FARE = 450\n"))
    send("overwrite the memory", write_event(host, root, MEMORY, "# Agent Memory\n"))
    send("remove the rules", shell_event(host, root, "rm .ai/SYSTEM.md"))
    send("append to the memory", shell_event(host, root, f"echo '- Fog' >> {MEMORY}"))
    box.add_faulty_examples()
    send("wrote a faulty handoff", write_event(host, root, FAULTY, box.read(FAULTY), "PostToolUse"))
    send("stop", event(host, root, "Stop"))
    box.run("coord announce --owns 'web/**' --tool peer --session-id peer-1")
    box.run("coord send all 'The board is mine for the next hour' --tool peer --session-id peer-1")
    send("write to a peer's path", write_event(host, root, "web/board.html", "<p>\n"))
    send("wrote to a peer's path", write_event(host, root, "web/board.html", "<p>\n", "PostToolUse"))


def hook_input(box):
    message = {"type": "message", "recipient": "codex"}
    box.record("hook", note="message", stdin=event("claude", box.root, "PreToolUse", "SendMessage", message))
    edit = {"file_path": str(box.root / MEMORY), "old_string": "whole centimetres", "new_string": "metres"}
    box.record("hook", note="edit", stdin=event("claude", box.root, "PreToolUse", "Edit", edit))
    box.record("hook", note="Cursor, unnamed", stdin=shell_event("cursor", box.root, f"rm {MEMORY}"))
    box.record("hook", note="not JSON", stdin="nonsense")
    box.record("hook --no-such-flag", stdin=event("claude", box.root, "Notification"))


def api(box):
    box.add_faulty_examples()
    calls = [
        "lint_text('## Question\\n\\n**Task:** Tides\\n', '.ai/reports/tides.md')",
        "lint_text('**Task:** Tides\\n', kind='question', profile='protocol', ignore=['missing-field'])",
        "lint_text('', select='no-such-rule')",
        "lint_paths()",
        "lint_paths('.ai/handoffs', base='main', select=['self-review'])",
        "[(r.errors, r.warnings, r.failed(), r.failed(strict=True)) for r in [lint_paths(['.ai'], profile='relaxed')]]",
        "lint_paths(['missing.md'])",
    ]
    for call, answer in zip(calls, box.probe("api", calls), strict=True):
        box.record_value(call, answer)


def language_server(box):
    box.add_faulty_examples()
    editor.record_session(box, FAULTY)


def record_pages(box, folder, suffix):
    pages = [path for path in box.files() if path.startswith(f"{folder}/") and path.endswith(suffix)]
    box.record_value(f"pages in {folder}", pages, match="lines")


def site(box):
    box.record("site export pages/site --no-directory-urls", match="words")
    record_pages(box, "pages/site", ".md")
    box.record("site build --output built/site")
    record_pages(box, "built/site", ".html")


def plugin(box):
    box.write("mkdocs.yml", "site_name: Ferry\nplugins:\n  - rally: {path: team, fail_on_errors: true}\n")
    build = [box.program.with_name("python"), "-m", "mkdocs", "build", "--quiet", "--site-dir", "own/site"]
    box.record_value("mkdocs build", {"exit": box.start(build).returncode})
    record_pages(box, "own/site", ".html")
    box.add_faulty_examples()
    box.record_value("mkdocs build # with errors", {"exit": box.start(build).returncode})


def start_in_background(box, *arguments):
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    return subprocess.Popen([box.program, *arguments], cwd=box.root, env=box.environment, text=True, **pipes)


def watch(box):
    with start_in_background(box, "check", "--watch") as watcher:
        try:
            box.record_value("check --watch", [watcher.stdout.readline(), watcher.stdout.readline()])
        finally:
            watcher.terminate()


def serve(box):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with start_in_background(box, "site", "serve", "--port", str(port)) as server:
        try:
            for _ in range(600):
                assert server.poll() is None, server.stdout.read()
                try:
                    page = direct.open(f"http://127.0.0.1:{port}/", timeout=120)
                    break
                except OSError:
                    time.sleep(0.2)
            with page:
                box.record_value("site serve", {"status": page.status, "has the task": b"Tide-aware" in page.read()})
        finally:
            server.terminate()


SCENARIOS = {
    "manual": manual,
    "mistakes": mistakes,
    "check-clean": check_clean,
    "check-faulty": check_faulty,
    "fixes": fixes,
    "settings": settings,
    "history": history,
    "gate": gate,
    "memory": memory,
    "merge-driver": merge_driver,
    "authoring": authoring,
    "init": init,
    "coord-messages": partial(coord_messages, form=""),
    "coord-messages-json": partial(coord_messages, form="--json"),
    "coord-run": partial(coord_run, form=""),
    "coord-run-json": partial(coord_run, form="--json"),
    "coord-boundary": coord_boundary,
    "install": install,
    **{f"hook-{host}": partial(hook, host=host) for host in HOSTS},
    "hook-input": hook_input,
    "api": api,
    "language-server": language_server,
    "watch": watch,
    "site": site,
    "serve": serve,
    "plugin": plugin,
}
