"""The `sha256:` digest, which stands for the content of a thread's files. Stored ones must go on verifying."""

import hashlib
import os
from collections.abc import Iterable, Mapping, Sequence

from rally_lint.conventions.layout import Layout, default_layout
from rally_lint.disk.git import Entry
from rally_lint.model.threads import Turn
from rally_lint.review.claims import PathIndex, covered
from rally_lint.text import globs


def digested_paths(thread: Sequence[Turn], paths: Iterable[str], layout: Layout) -> list[str]:
    """Those of a tree's paths that the digest is made of, in order."""
    index = paths if isinstance(paths, PathIndex) else PathIndex(paths)
    claims = {(claim.path, turn.path) for turn in thread for claim in turn.claims}
    claimed = {path for claim, document in claims for path in covered(claim, document, index, layout)}
    # Stored digests leave out what needs no review where the conventions put it, whatever is configured.
    usual = default_layout()
    return sorted(path for path in claimed - {turn.path for turn in thread} if usual.classify(path).needs_review)


def content_digest(thread: Sequence[Turn], tree: Mapping[str, Entry], layout: Layout) -> str:
    """Made of git's own content ids, so that it survives a rebase, a squash and converted line endings."""
    paths = digested_paths(thread, tree, layout)
    listing = b"".join(os.fsencode(globs.composed(path)) + b"\0" + tree[path].object.encode() + b"\n" for path in paths)
    return "sha256:" + hashlib.sha256(listing).hexdigest()[:32]
