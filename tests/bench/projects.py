"""Generates projects from a fixed seed. Every document is Markdown, so that the peers read the same files."""

import random
import textwrap
from itertools import cycle, islice

from tests.bench.measuring import git
from tests.support import COORD, Folder, example

VOCABULARY = """
    tide pier keel sailing harbour board ticket height reading ferry table clock the the the a a of to and in is when
    for with each after before passengers cancelled returns raises stores minutes water timetable lookup south north
"""
WORDS = VOCABULARY.split()
AGENTS = ("Codex", "Claude Code", "Cursor")
SOURCES = 200
# Each spoils any document that has its first text.
FAULTS = (
    ("**From:**", "**Form:**"),
    ("**Status:** ", "**Status:** Perhaps "),
    ("**Date:** 2026-05", "**Date:** 2026-15"),
    ("description:", "about:"),
    ("recipient:", "receiver:"),
    ("exclusive_write: [web", "exclusive_write: [src"),
    ("\n\n", "\n\n{{FILL_IN}}\n\n"),
)


class Writer:
    """Documents of about 2.5 KB, wrapped at 80 columns."""

    def __init__(self, seed=1):
        self.chance = random.Random(seed)

    def words(self, count):
        return " ".join(self.chance.choices(WORDS, k=count)).capitalize()

    def sentence(self):
        code = f" in `{self.chance.choice(WORDS)}_at()`" * (self.chance.random() < 0.3)
        return f"{self.words(self.chance.randint(7, 16))}{code}."

    def paragraph(self, sentences=4):
        return textwrap.fill(" ".join(self.sentence() for _ in range(sentences)), 80)

    def items(self, count=4, lead=lambda: ""):
        lines = (f"{lead()}{self.sentence()}" for _ in range(count))
        return "\n".join(textwrap.fill(line, 80, initial_indent="- ", subsequent_indent="  ") for line in lines)

    def files(self):
        return self.items(4, lambda: f"`src/part{self.chance.randrange(SOURCES)}.py`: ")

    def notes(self, paragraphs=4):
        code = f"```python\nheight = height_at(moment)\nassert height > {self.chance.randrange(99)}\n```"
        return "\n\n".join([*(self.paragraph() for _ in range(paragraphs)), self.items(7), code])

    def document(self, title, fields, sections, paragraphs=4):
        header = "\n".join(f"**{name}:** {value}" for name, value in fields.items())
        parts = [f"## {name}\n\n{text}" for name, text in (sections | {"Background": self.notes(paragraphs)}).items()]
        return "\n\n".join(filter(None, [f"# {title}", header, *parts])) + "\n"

    def thread(self, number):
        folder, subject = f".ai/handoffs/work-{number}", self.words(3)
        author, reviewer = self.chance.sample(AGENTS, 2)
        days = (f"2026-05-{day:02}" for day in range(1 + number % 20, 30))
        task = self.document(f"Task for {author}", {"Type": "Scaffolding"}, {}, 6)
        yield f"{folder}/1-task.md", task.replace("## Background", f"{self.paragraph(2)}\n\n## Background")
        for at, label, status in (
            (2, "Ready for Review", "Needs Revisions"),
            (4, "Ready for Final Approval", "Approved"),
        ):
            fields = {"From": author, "To": reviewer, "Date": next(days)}
            sections = {"Changes Made": self.files(), label: self.items()}
            yield f"{folder}/{at}-handoff.md", self.document(f"Handoff: {subject}", fields, sections)
            fields = {"Reviewer": reviewer, "Status": status, "Date": next(days)}
            sections = {"Security": self.paragraph(), "Next Steps": self.items()}
            yield f"{folder}/{at + 1}-review.md", self.document(f"Review: {subject}", fields, sections)

    def reports(self, number):
        task = {"Task": self.words(4)}
        sections = {"Changed Files": self.files(), "Test Results": self.items()}
        done = self.document("Task Completion Report", task | {"Status": "Complete"}, sections)
        yield f".ai/reports/done-{number}.md", done
        sections = {"Problem": self.paragraph(), "What Was Tried": self.items(), "Help Needed": self.paragraph(1)}
        yield f".ai/reports/stuck-{number}.md", self.document("Failure Report", task | {"Status": "Blocked"}, sections)
        sections = {"Question": self.paragraph(2), "Options": self.items(), "Recommendation": self.paragraph(2)}
        yield f".ai/reports/ask-{number}.md", self.document("Question", task, sections)

    def fenced(self, data):
        return f"# {self.words(3)}\n\n```yaml\n{data}\n```\n\n{self.notes(5)}\n"

    def teamwork(self, number):
        content = textwrap.indent(self.paragraph(), "    ")
        message = f"SendMessage:\n  type: message\n  recipient: codex\n  summary: {self.words(6)}\n  content: |\n"
        yield f".ai/messages/note-{number}.md", self.fenced(message + content)
        owners = "ownership_map:\n  codex:\n    exclusive_write: [src/**]\n  cursor:\n    exclusive_write: [web/**]"
        yield f".ai/messages/owners-{number}.md", self.fenced(owners) + f"\n{self.paragraph()}\n"
        sections = {
            "Overview": self.paragraph(),
            "File Ownership": f"- exclusive_write: src/part{number}/**\n- shared_read: web/**",
            "Completion Criteria": self.items(),
        }
        yield f".ai/messages/start-{number}.md", self.document("Task Start Instruction", {}, sections)
        plan = example(".ai/handoffs/planning.md")[1:]
        yield f".ai/handoffs/plan-{number}.md", f"{plan}\n## Background\n\n{self.notes(5)}\n"

    def entry(self, number):
        fields = (
            textwrap.fill(f"**{name}:** {self.sentence()} {self.sentence()}", 80) for name in ("Decision", "Rationale")
        )
        return f"### 2026-05-04: {self.words(3)} {number}\n\n" + "\n".join(fields) + "\n\n"

    def memory(self, entries):
        decisions = "".join(map(self.entry, range(entries)))
        return f"# Agent Memory\n\n## Design Decisions\n\n{decisions}## Things to Avoid\n\n{self.items()}\n"

    def package(self, number):
        """The files of which a project has few."""
        top = f"packages/p{number}/" if number else ""
        yield f"{top}.ai/SYSTEM.md", self.document("System Rules", {}, {"Constraints": self.items(8)})
        yield f"{top}.ai/AGENT_MEMORY.md", self.memory(7)
        yield f"{top}.ai/CURRENT_TASK.md", f"{example('.ai/CURRENT_TASK.md')}\n## Background\n\n{self.notes(5)}\n"
        yield f"{top}.ai/GUIDE_TIDES.md", self.document("Tides", {}, {}, 6)
        for name in ("agents/safety-auditor.md", "commands/audit.md"):
            front = example(f".ai/{name}").rpartition("---\n")[0]
            yield f"{top}.ai/{name}", f"{front}---\n\n{self.document(self.words(2), {}, {}, 6)}"
        yield top + COORD, example(COORD)

    def documents(self):
        """Endless, and mostly threads."""
        for number in range(10**9):
            yield from self.package(number // 10) if number % 10 == 0 else ()
            yield from self.reports(number) if number % 2 == 0 else ()
            yield from self.teamwork(number) if number % 4 == 0 else ()
            yield from self.thread(number)


def spoilt(text, faults):
    old, new = next(fault for fault in faults if fault[0] in text)
    return text.replace(old, new, 1)


def write_project(root, documents, ordinary=0):
    """A repository in which one document in twenty has a fault."""
    writer, project, faults = Writer(), Folder(root), cycle(FAULTS)
    for number, (path, text) in enumerate(islice(writer.documents(), documents), 1):
        project.write(path, text if number % 20 else spoilt(text, faults))
    for number in range(SOURCES):
        project.write(f"src/part{number}.py", f"HEIGHT = {number}\n")
    for number in range(ordinary):
        project.write(f"docs/{number // 100}/{number}.md", writer.document(writer.words(3), {}, {}, 6))
    return committed(project)


def committed(project):
    for command in (["init", "-qb", "main"], ["add", "-A"], ["-c", "gc.auto=0", "commit", "-qm", "Start"]):
        git(project.root, *command)
    return project
