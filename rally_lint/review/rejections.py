"""Finds the rejection, in whichever thread, that stands against an approval."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property

from rally_lint.model.review_words import names_a_reviewer
from rally_lint.review.approval import Approval
from rally_lint.review.patches import Patch
from rally_lint.review.rebasing import is_same_change
from rally_lint.review.records import Record
from rally_lint.review.reviews import Reviews
from rally_lint.review.thread import Thread
from rally_lint.text.patterns import lazy

_PATH_IN_PROSE = lazy(r"[\w./@+-]*\w")


class Rejections:
    """A rejection with a patch digest rejects those changes. Any other rejects the files that its thread claims."""

    def __init__(self, reviews: Reviews) -> None:
        self.reviews = reviews
        self._standing: dict[tuple[Record, Thread], list[Record]] = {}

    def against(self, chain: Sequence[Approval], path: str, change: Patch) -> Record | None:
        """One that rejects the change, and that none of these approvals was written after."""
        for name in self.reviews.names_of(path):
            for thread in [*self.reviews.threads_claiming(name), *self._loose_threads.get(name, [])]:
                for rejection in self._left_standing(thread, chain):
                    if self._rejects(rejection, thread, name, change):
                        return rejection
        return None

    def _left_standing(self, thread: Thread, chain: Sequence[Approval]) -> list[Record]:
        """The newest first."""
        standing = thread.rejections
        for approval in chain:
            if standing and approval.review:
                left = set(self._after(approval.review, thread))
                standing = [rejection for rejection in standing if rejection in left]
            elif approval.is_last_word:
                uncommitted = self.reviews.change.graph.uncommitted
                standing = [rejection for rejection in standing if rejection.step == uncommitted]
        return standing[::-1]

    def _after(self, approval: Record, thread: Thread) -> list[Record]:
        if (approval, thread) not in self._standing:
            self._standing[approval, thread] = list(self._not_overruled(approval, thread))
        return self._standing[approval, thread]

    def _not_overruled(self, approval: Record, thread: Thread) -> Iterator[Record]:
        reviews, original = self.reviews, self.reviews.copies.original_of(approval)
        # A squash hides the commits' order, so a digest lists the rejections that came before it.
        listed = Counter(approval.digest.follows if approval.digest else ())
        for rejection in thread.rejections:
            if listed[rejection.key] > 0:
                listed[rejection.key] -= 1
                continue
            # Within its own commit that list decides, wherever the rejection has been put.
            is_left_to_the_list = approval.digest is not None and rejection.step == original.step
            is_earlier = not is_left_to_the_list and reviews.is_surely_before(rejection, original)
            if not (is_earlier or self._was_settled_elsewhere(rejection, approval)):
                yield rejection

    def _was_settled_elsewhere(self, rejection: Record, approval: Record) -> bool:
        """A round of another thread, which went on to an approval, is about that thread's change."""
        thread = self.reviews.thread_of[rejection]
        if rejection.digest or thread is self.reviews.thread_of[approval] or not thread.records:
            return False
        last = thread.records[-1]
        if not (last.turn.is_approval and names_a_reviewer(last.turn.author)):
            return False
        if thread.handoffs and last.turn.is_by_author_of(thread.handoffs[-1].turn):
            return False
        return self.reviews.is_surely_before(rejection, last)

    def _rejects(self, rejection: Record, thread: Thread, path: str, change: Patch) -> bool:
        if rejection.digest:
            rejected = rejection.recorded_patch(path)
            return rejected is not None and is_same_change(rejected, change, self.reviews.change.contents)
        claims = thread.claims.get(path)
        return claims is None or not all(self.reviews.is_surely_before(rejection, one.handoff) for one in claims)

    @cached_property
    def _loose_threads(self) -> dict[str, list[Thread]]:
        """For each file, the threads that do not claim it, but have a rejection that is about it all the same."""
        found: dict[str, list[Thread]] = {}
        for thread in self.reviews.threads:
            for path in self._about(thread) - thread.claims.keys():
                found.setdefault(path, []).append(thread)
        return found

    def _about(self, thread: Thread) -> set[str]:
        """What their digests hold. If the thread claims nothing, what they name, or share a subject with."""
        claimable, paths = self.reviews.claimable, set[str]()
        for rejection in thread.rejections:
            if rejection.digest:
                paths |= {claimable.by_key[key] for key in rejection.digest.patches if key in claimable.by_key}
            elif not thread.claims:
                paths |= claimable.intersection(_PATH_IN_PROSE.findall(rejection.turn.text))
                paths |= self._claimed_under.get(rejection.turn.subject, set())
        return paths

    @cached_property
    def _claimed_under(self) -> dict[str, set[str]]:
        found: dict[str, set[str]] = {}
        for thread in self.reviews.threads:
            for subject in {handoff.turn.subject for handoff in thread.handoffs}:
                found.setdefault(subject, set()).update(thread.claims)
        return found

    def about_nothing(self) -> list[Record]:
        """Rejections with no handoff, of which nothing says what they reject."""
        loose = (thread for thread in self.reviews.threads if not thread.handoffs and not self._about(thread))
        return [rejection for thread in loose for rejection in thread.rejections if rejection.is_present]
