"""The memory's commands, called in this process."""

import re
import shlex

from rally_lint.ops.memory import redact as redacting
from rally_lint.ops.memory import restore as restoring
from rally_lint.ops.memory.add import Decision, add_memory
from rally_lint.ops.memory.audit import audit_memory
from rally_lint.ops.memory.writing import write
from rally_lint.ops.project import open_project


def add(place, title, decision=None, rationale=None, folder=".", **more):
    """No two titles give entries that are alike."""
    new = Decision(title=title, decision=decision or f"Use {title}", rationale=rationale or f"{title} won", **more)
    return write(open_project(place.root), lambda project: add_memory(project, new, place.root / folder))


def redact(place, heading, secret=None):
    redaction = redacting.Redaction(heading, "It is private", secret)
    return redacting.redact_everywhere(open_project(place.root), redaction, place.root)


def restore(place, base=None, **more):
    return write(open_project(place.root, base=base), lambda project: restoring.restore(project, **more))


def follow(place, advice):
    """Runs the first command in some advice."""
    done = place.run(*shlex.split(re.search(r"`rally-lint (.*?)`", advice)[1]))
    assert done.returncode == 0, done.stderr


def audit(place, file=None):
    return audit_memory(open_project(place.root), file, lambda done, total: None)
