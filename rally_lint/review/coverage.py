"""For each changed file, finds the approvals that cover exactly its change. Nothing else passes."""

from collections.abc import Sequence
from functools import cached_property

from rally_lint.errors import RallyError
from rally_lint.model.threads import Turn
from rally_lint.results import FileReview
from rally_lint.review.approval import Approval
from rally_lint.review.bindings import FETCH_ALL
from rally_lint.review.change import Change
from rally_lint.review.composing import Chain, chain_for
from rally_lint.review.explaining import covered_file, uncovered_file
from rally_lint.review.host_approvals import host_approvals
from rally_lint.review.host_replies import Request
from rally_lint.review.moves import chains_across_moves
from rally_lint.review.rejections import Rejections
from rally_lint.review.reverts import reverts
from rally_lint.review.reviews import Reviews
from rally_lint.review.stacking import remainders
from rally_lint.review.thread_approvals import Refusal, ThreadApprovals
from rally_lint.text.wording import counted, printable, shorten

_MAX_NAMED = 3


class Coverage:
    def __init__(
        self, change: Change, checked: Sequence[Sequence[Turn]], replies: Sequence[Request] | None = None
    ) -> None:
        """`checked` are the threads that `check` found, and `replies` what the code host says."""
        self.change = change
        self.reviews = Reviews(change, checked)
        self._replies = replies
        self._from_threads = ThreadApprovals(self.reviews)
        self._rejections = Rejections(self.reviews)
        self._from_settings: dict[str, list[Approval]] = {}
        # For a file that would pass under `gate.reverts`, the commit that it reverts.
        self._reverted: dict[str, str] = {}
        self._skipped: list[str] = []

    @cached_property
    def files(self) -> dict[str, FileReview]:
        """Each changed file, in order."""
        changed, chains = self.change.history.changed, self._chains
        files = {path: FileReview(path=path, change=changed[path], state="exempt") for path in sorted(changed)}
        for path in self.change.to_review:
            if path in chains:
                files[path] = covered_file(files[path], chains[path])
            else:
                offers = list(self._from_threads.of(path))
                self._require_history(offers)
                files[path] = uncovered_file(files[path], offers, self._rejections, self._reverted.get(path))
        return files

    def _require_history(self, offers: Sequence[Approval | Refusal]) -> None:
        """Without the version that an approval started from, a rebase cannot be told from an edit."""
        history = self.change.history
        if not history.own_commits.cut_off:
            return
        starts = [offer.patch.before.id for offer in offers if isinstance(offer, Approval) and offer.patch.before]
        if None in history.git.blobs(starts).values():
            raise RallyError(f"The version that an approval started from is not in this shallow clone. {FETCH_ALL}")

    @cached_property
    def _chains(self) -> dict[str, Chain]:
        """The threads come first, so that a setting is named only where it was needed."""
        chains: dict[str, Chain] = {}
        self._cover(chains)
        if self._uncovered(chains):
            self._add(list(host_approvals(self.change, self._replies, self._skipped)), chains)
        if self._uncovered(chains):
            found = list(reverts(self.change, self._uncovered(chains), self._approvals))
            if self.change.project.base_settings.gate_reverts:
                self._add(found, chains)
            else:
                self._reverted = {approval.path: approval.on_word_of for approval in found}
        return chains

    def _uncovered(self, chains: dict[str, Chain]) -> list[str]:
        return [path for path in self.change.to_review if path not in chains]

    def _add(self, approvals: list[Approval], chains: dict[str, Chain]) -> None:
        for approval in approvals:
            self._from_settings.setdefault(approval.path, []).append(approval)
        if approvals:
            self._cover(chains)

    def _cover(self, chains: dict[str, Chain]) -> None:
        for path in self._uncovered(chains):
            chain = self._as_approved(path)
            if chain is None:
                chain = self._composed(path)
            if chain:
                chains[path] = chain
        changed = self.change.history.changed
        may_have_moved = [path for path in self._uncovered(chains) if changed[path] != "changed"]
        if may_have_moved:
            approvals = {path: self._approvals(path) for path in self.change.to_review if changed[path] != "changed"}
            for path, chain in chains_across_moves(self.change, may_have_moved, approvals).items():
                if not self._rejections.against(chain, path, self.change.patch_of(path)):
                    chains[path] = chain

    def _as_approved(self, path: str) -> Chain | None:
        """The usual case, for which a long thread's earlier rounds need not be read."""
        newest = next(self._from_threads.of(path), None)
        change = self.change.patch_of(path)
        if not isinstance(newest, Approval) or newest.caveat or newest.patch.ends != change.ends:
            return None
        return None if self._rejections.against([newest], path, change) else (newest,)

    def _composed(self, path: str) -> Chain | None:
        change, approvals = self.change.patch_of(path), self._approvals(path)
        while chain := chain_for(change, approvals, self.change.graph.versions(path)):
            if not self._rejections.against(chain, path, change):
                return chain
            approvals = [approval for approval in approvals if approval not in chain]
        return None

    def _approvals(self, path: str) -> list[Approval]:
        """Those that count and have not been rejected since. Those with no caveat come first."""
        offers = [*self._from_threads.of(path), *self._from_settings.get(path, [])]
        approvals = (offer for offer in offers if isinstance(offer, Approval))
        standing = [one for one in approvals if not self._rejections.against([one], path, one.patch)]
        rests = [rest for one in standing for rest in remainders(self.reviews, one)]
        standing += [rest for rest in rests if not self._rejections.against([rest], path, rest.patch)]
        return sorted(standing, key=lambda approval: bool(approval.caveat))

    @property
    def not_checked(self) -> list[str]:
        caveats: dict[str, None] = {}
        for chain in self._chains.values():
            for approval in chain:
                if approval.caveat and approval.review:
                    caveats[f"the approval in {printable(approval.review.turn.path)} ({approval.caveat})"] = None
                elif approval.caveat:
                    caveats[f"`{approval.setting}` for {shorten(approval.on_word_of, 60)} ({approval.caveat})"] = None
        for rejection in self._rejections.about_nothing():
            caveats[f"the review in {printable(rejection.turn.path)} (nothing says which files it rejects)"] = None
        return [*caveats, *self._skipped, *self._hidden_commits()]

    def _hidden_commits(self) -> list[str]:
        """The gate judges the files as they are now, but a merge takes what is committed."""
        failing = set(self._uncovered(self._chains))
        paths = [path for path in self.change.hidden_by_uncommitted_work() if path not in failing]
        if not paths:
            return []
        named = ", ".join(map(printable, paths)) if len(paths) <= _MAX_NAMED else counted(len(paths), "file")
        return [f"the committed version of {named} (uncommitted work differs from it)"]
