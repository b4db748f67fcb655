"""A repository in which agents hand off, review and run the gate, all within this process."""

from rally_lint.ops.gate import gate
from rally_lint.ops.new import NewRequest, new_document
from rally_lint.ops.plan import apply
from rally_lint.ops.project import open_project
from tests.support import Repo

AUTHOR, REVIEWER = "Codex", "Claude Code"


class Team(Repo):
    def new(self, template, thread, base=None, **values):
        project = open_project(self.root, base=base)
        given = {name.upper(): value if isinstance(value, list) else [value] for name, value in values.items()}
        document = new_document(project, NewRequest(template=template, values=given, folder=self.root, thread=thread))
        assert not document.errors, document.errors
        apply(project, document)
        return self

    def hand_off(self, thread="work", by=AUTHOR, to=REVIEWER, **values):
        return self.new("handoff", thread, to=to, ready_for_review="Is it right?", **{"from": by}, **values)

    def approve(self, thread="work", by=REVIEWER, **values):
        return self.new("review", thread, reviewer=by, status="Approved", **values)

    def reject(self, thread="work", by=REVIEWER):
        return self.new("review", thread, reviewer=by, status="Rejected", next_steps="Start again")

    def get_approved(self, thread="work", **values):
        self.hand_off(thread, **values).approve(thread, **values).commit()
        return self

    def branch(self, name, start="main"):
        self.git("switch", "-qC", name, start)
        return self

    def squash(self, onto="main"):
        self.git("reset", "-q", "--soft", onto)
        self.commit("squashed")
        return self

    def forget_unreachable(self):
        """As in a fresh clone, which has none of the commits that a rebase or a squash replaced."""
        self.git("reflog", "expire", "--expire=now", "--all")
        self.git("prune")
        return self

    def gate(self, base=None, **options):
        return gate(open_project(self.root, base=base), **options)

    def states(self, base=None, **options):
        """Of the files that need review."""
        reviews = self.gate(base, **options).reviews
        return {one.path: one.state for one in reviews if one.state != "exempt" or one.passed_by}

    def passes(self, base=None, **options):
        return not self.gate(base, **options).failed()
