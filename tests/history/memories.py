"""The memory's commands, called in this process."""

from rally_lint.ops.memory import redact as redacting
from rally_lint.ops.memory import restore as restoring
from rally_lint.ops.memory.add import Decision, add_memory
from rally_lint.ops.memory.writing import write
from rally_lint.ops.project import open_project


def add(place, title, decision=None, rationale=None, **more):
    """No two titles give entries that are alike."""
    new = Decision(title=title, decision=decision or f"Use {title}", rationale=rationale or f"{title} won", **more)
    return write(open_project(place.root), lambda project: add_memory(project, new, place.root))


def redact(place, heading, secret=None):
    redaction = redacting.Redaction(heading, "It is private", secret)
    return write(open_project(place.root), lambda project: redacting.redact(project, redaction, place.root))


def restore(place, base=None, **more):
    return write(open_project(place.root, base=base), lambda project: restoring.restore(project, **more))
