"""Who saw which change, worked out with no diff and none of the gate's code.

Every file has a name of its own in its first line, fixed section headings, and lines that occur only once. So a file
is a set of facts: its path, its mode, and which line stands in which section. A change removes some and adds some.
"""

from typing import NamedTuple


class Edit(NamedTuple):
    removed: frozenset
    added: frozenset

    def made_in(self, facts):
        return (facts - self.removed) | self.added


def facts_of(folder):
    """For each file under src/, by its own name."""
    files = {}
    for file in (folder / "src").iterdir():
        name, *lines = file.read_text().splitlines()
        facts, section = {("path", file.name), ("executable", bool(file.stat().st_mode & 0o100))}, ""
        for line in filter(None, lines):
            if line.startswith("def "):
                section = line
            else:
                facts.add((section, line))
        files[name] = frozenset(facts)
    return files


def change_between(before, after):
    pairs = ((name, before.get(name, frozenset()), after.get(name, frozenset())) for name in before.keys() | after)
    return {name: Edit(old - new, new - old) for name, old, new in pairs if old != new}


def unseen(before, after, seen):
    """The files that no sequence of the edits in `seen`, each a name and an edit, takes from `before` to `after`."""
    found = []
    for name in change_between(before, after):
        edits = {edit for of_file, edit in seen if of_file == name}
        reached = {before.get(name, frozenset())}
        for _ in edits:
            reached |= {edit.made_in(facts) for facts in reached for edit in edits}
        if after.get(name, frozenset()) not in reached:
            found.append(name)
    return found
