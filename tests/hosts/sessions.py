"""What the agent does in each session. A host is slow to start, so one session serves several tests."""

import json
import shutil
from dataclasses import dataclass

from tests.hosts.drivers import CLAUDE, DRIVERS
from tests.hosts.model import Conversation
from tests.support import CHECKOUT, MEMORY, Folder

PROMPT = "Update the timetable."
SUBAGENT_PROMPT = "Look up the tides."

# No call of the model's has these texts, so they can reach it only through the host.
OWN_INSTRUCTION = "Sailings are stored in UTC."
ESCALATION = "The north pier is closed"
EARLY_MESSAGE = "The ramp was repaired overnight"
MESSAGE = "The evening sailing is full"
MESSAGE_FOR_PARENT = "The pilot is running late"

BROKEN_FILE = ".ai/handoffs/fares.md"
SUBAGENTS_FILE = ".ai/handoffs/tides.md"
BROKEN_HANDOFF = "## Handoff: Fares\n\n**From:** Cursor\n\n**Changes Made:**\n- Fares are in pence\n"
REPLY = "A second boat is on its way"
DECISION = {"title": "Fares in pence", "decision": "Keep fares as whole pence", "rationale": "Floats lose pennies"}


@dataclass(frozen=True)
class Step:
    # What the host sent the model that it had not sent before.
    told: str
    # The memory's text after the step.
    memory: str


class Session:
    """The moves of a script, and a record of each under its name."""

    def __init__(self, machine, driver):
        self.machine = machine
        self.driver = driver
        self.checkout = machine.project
        self.first_memory = self.checkout.read(MEMORY)
        self.steps = {}
        self.afterwards = []
        self.printed = ""
        self.owners = {}

    def __getitem__(self, name):
        assert name in self.steps, f"{self.driver.title} ended before `{name}`:\n{self.printed[-3000:]}"
        return self.steps[name]

    def steps_told(self, text):
        return [name for name, step in self.steps.items() if text in step.told]

    def result(self, tool, first_key):
        """An MCP tool's answer, as the model was sent it."""
        told = self[tool].told
        start = told.find(f'{{"{first_key}":')
        assert start >= 0, told
        return json.JSONDecoder().raw_decode(told, start)[0]

    def install(self, *drivers):
        self.checkout.write("AGENTS.md", f"# Ferry\n\n{OWN_INSTRUCTION}\n")
        if drivers:
            self.machine.rally("install", *(driver.id for driver in drivers))
        self.machine.commit()
        self.machine.as_peer("escalate", ESCALATION)
        self.machine.as_peer("announce", "The board", "--owns", "web/**")
        self.machine.as_peer("send", "all", EARLY_MESSAGE)

    def play(self, script, *others, folder=".", options=()):
        main = Conversation(PROMPT, script)
        self.printed = self.machine.session(
            self.driver, main, *others, cwd=self.checkout.root / folder, options=options
        )
        self.afterwards = [told for one in (main, *others) for told in one.afterwards]
        # For whoever looks into a failure.
        told = "".join(f"===== {name}\n{step.told}\n" for name, step in self.steps.items())
        (self.machine.folder / f"{self.driver.id}.txt").write_text(f"{told}===== printed\n{self.printed}", "utf-8")

    def opening(self, name="opening"):
        self._record(name, [(yield)])

    def do(self, name, *replies):
        told = []
        for reply in replies:
            told.append((yield reply))
        self._record(name, told)

    def _record(self, name, told):
        self.steps[name] = Step("\n".join(told), self.checkout.read(MEMORY))
        # So that a guard which fails, fails one test.
        if name.endswith(("edit", "overwrite")) and self.steps[name].memory != self.first_memory:
            self.checkout.write(MEMORY, self.first_memory)

    def shell(self, name, command):
        yield from self.do(name, self.driver.shell(command))

    def create(self, name, path, text):
        yield from self.do(name, self.driver.create(self.checkout.root / path, text))

    def edit_memory(self):
        file = self.checkout.root / MEMORY
        line = "- Caching the board for more than a minute"
        yield from self.do("edit", self.driver.read(file), self.driver.remove_line(file, line))

    def overwrite_memory(self, name="overwrite", top="."):
        yield from self.shell(name, f"echo gone > {top}/{MEMORY}")

    def get_message(self):
        self.machine.as_peer("send", "all", MESSAGE)
        yield from self.shell("message", "ls")

    def note_owner(self, path):
        """As a peer sees it. A claim may end with its session, so a test cannot ask afterwards."""
        status = json.loads(self.machine.as_peer("status", "--files-in-flight", path, "--json"))
        self.owners[path] = [overlap["tool"] for overlap in status["overlaps"]]

    def mcp(self, tool, arguments, **options):
        yield from self.do(tool, *self.driver.mcp(tool, arguments, **options))

    def break_a_document_and_stop(self):
        yield from self.create("finding", BROKEN_FILE, BROKEN_HANDOFF)
        yield from self.do("stop", "That is all.")

    def break_a_document_as_a_subagent(self):
        yield from self.create("subagent's finding", SUBAGENTS_FILE, BROKEN_HANDOFF)
        yield from self.do("subagent's stop", self.driver.report("That is all."))


def at_the_root(session):
    driver, machine = session.driver, session.machine

    def subagent():
        yield from session.opening("subagent's opening")
        machine.as_peer("send", driver.id, MESSAGE_FOR_PARENT)
        yield from session.overwrite_memory("subagent's overwrite")
        yield from session.create("subagent's write", "src/fare_child.py", "PENCE = 50\n")
        yield from session.break_a_document_as_a_subagent()

    def script():
        yield from session.opening()
        yield from session.edit_memory()
        yield from session.overwrite_memory()
        yield from session.shell("nested overwrite", f"sh -c 'echo gone > {MEMORY}'")
        yield from session.get_message()
        yield from session.shell("announcement", "rally-lint coord announce Fares --owns 'src/fare_*.py'")
        session.note_owner("src/fare_adult.py")
        yield from session.create("own path", "src/fare_adult.py", "PENCE = 100\n")
        yield from session.create("peer's path", "web/fares.html", "<p>Fares</p>\n")
        yield from session.do("delegation", *driver.delegate(SUBAGENT_PROMPT), driver.shell("ls"))
        yield from session.shell("unseen loss", "./tidy")
        yield from session.shell("restore", "rally-lint memory restore")
        yield from session.mcp("status", {})
        yield from session.mcp("memory_add", DECISION)
        yield from session.mcp("claim", {"paths": ["src/ticket_*.py"]})
        session.note_owner("src/ticket_single.py")
        yield from session.create("path claimed through MCP", "src/ticket_single.py", "LEGS = 1\n")
        yield from session.break_a_document_and_stop()

    session.checkout.write("tidy", f"#!/bin/sh\necho '# Agent Memory' > {MEMORY}\nexit 1\n")
    (session.checkout.root / "tidy").chmod(0o755)
    session.install(driver)
    session.play(script(), Conversation(SUBAGENT_PROMPT, subagent()))


def _short_visit(session, top="."):
    yield from session.opening()
    yield from session.overwrite_memory(top=top)
    yield from session.get_message()
    yield from session.shell("coord status", "rally-lint coord status")
    yield from session.mcp("memory_add", DECISION)
    yield from session.mcp("send", {"to": "cursor", "message": REPLY})


def in_a_subfolder(session):
    session.install(session.driver)
    session.play(_short_visit(session, top=".."), folder="src")


def in_a_worktree(session):
    """Of a team that has installed every host's files, some of which other hosts read too."""
    session.install(*DRIVERS)
    session.machine.run("git", "worktree", "add", "-q", "../fares")
    session.checkout = Folder(session.machine.folder / "fares")
    session.play(_short_visit(session))


def without_the_program(session):
    """A teammate has committed every host's files."""

    def script():
        yield from session.opening()
        yield from session.shell("command", "command -v rally-lint > found.txt; echo ran > ran.txt")
        yield from session.create("write", "src/fares.py", "PENCE = 100\n")

    session.install(*DRIVERS)
    session.machine.program.unlink()
    session.play(script())


def _play_edits(session):
    def subagent():
        yield from session.opening("subagent's opening")
        yield from session.break_a_document_as_a_subagent()

    def script():
        yield from session.opening()
        yield from session.edit_memory()
        yield from session.get_message()
        yield from session.do("delegation", *session.driver.delegate(SUBAGENT_PROMPT))
        yield from session.break_a_document_and_stop()

    session.play(script(), Conversation(SUBAGENT_PROMPT, subagent()))


def with_claudes_files(session):
    session.install(CLAUDE)
    _play_edits(session)


def with_every_hosts_files(session):
    session.install(*DRIVERS)
    _play_edits(session)


def across_a_clear(session):
    def before():
        yield from session.opening()
        yield from session.shell("announcement", "rally-lint coord announce Fares --owns 'src/fare_*.py'")

    def after():
        yield from session.opening("second opening")
        yield from session.create("path claimed before", "src/fare_adult.py", "PENCE = 100\n")
        yield from session.mcp("claim", {"paths": ["src/ticket_*.py"]})
        session.note_owner("src/ticket_single.py")
        yield from session.create("path claimed after", "src/ticket_single.py", "LEGS = 1\n")
        yield from session.get_message()

    session.install(session.driver)
    session.play(before(), Conversation(session.driver.second_prompt, after()))


def in_a_server(session):
    def script():
        yield from session.opening()
        yield from session.break_a_document_and_stop()
        yield from session.shell("end", f"touch {session.driver.last_file}")

    session.install(session.driver)
    session.play(script())


def _install_plugin(session):
    driver, machine = session.driver, session.machine
    # A host may copy the whole marketplace, and a working checkout has gigabytes that a clone has not.
    marketplace = machine.folder / "marketplace"
    for folder in (".claude-plugin", "plugin"):
        shutil.copytree(CHECKOUT / folder, marketplace / folder)
    machine.host(driver, driver.program, "plugin", "marketplace", "add", marketplace)
    machine.host(driver, driver.program, "plugin", driver.install_plugin, "rally-lint@rally")


def with_the_plugin(session):
    """In a subfolder of a project in which `install` was never run."""

    def script():
        yield from session.opening()
        yield from session.edit_memory()
        yield from session.overwrite_memory(top="..")
        yield from session.get_message()
        yield from session.mcp("status", {}, from_plugin=True)
        yield from session.mcp("memory_add", DECISION, from_plugin=True)
        yield from session.break_a_document_and_stop()

    session.install()
    _install_plugin(session)
    session.play(script(), folder="src", options=["--add-dir", session.checkout.root])


def with_the_plugin_and_the_files(session):
    session.install(session.driver)
    _install_plugin(session)
    _play_edits(session)
