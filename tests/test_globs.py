import pytest
from hypothesis import given
from hypothesis import strategies as st

from rally_lint.text.globs import Glob


@pytest.mark.parametrize(
    ("pattern", "path", "matches"),
    [
        ("src/*.py", "src/a.py", True),
        ("src/*.py", "src/x/a.py", False),
        ("src/**/*.py", "src/a.py", True),
        ("src/**.py", "src/x/a.py", True),
        ("src", "src/x/a.py", True),
        ("src", "src2/a.py", False),
        ("./src/", "src/a.py", True),
        ("src\\api", "src/api/a.py", True),
        ("v1.2/", "v1.2/a", True),
        ("a.py", "a.py/b", False),
        ("*.{js,css}", "a.css", True),
        ("{a.py,lib}", "lib/x", True),
        ("v[12].sql", "v3.sql", False),
        ("v[!12].sql", "v3.sql", True),
        ("app/[id]/page.tsx", "app/[id]/page.tsx", True),
        ("app/[id]/page.tsx", "app/i/page.tsx", False),
        ("cafe\u0301/", "café/menu", True),
    ],
)
def test_matching(pattern, path, matches):
    assert Glob(pattern).matches(path) is matches


@pytest.mark.parametrize(
    ("one", "other", "shared"),
    [
        ("src/**", "**/*.py", "src/x.py"),
        ("src/a*", "src/*b", "src/ab"),
        ("web/pay", "web/pay/card.ts", "web/pay/card.ts"),
        ("web/pay/**", "web/payouts/**", None),
        ("src/*.py", "src/*.ts", None),
        ("src/*", "src/a/b.py", None),
        ("*.md", "docs/a.md", None),
        ("v[1-3].sql", "v[3-5].sql", "v3.sql"),
        ("app/[id]/", "app/[side]/", None),
    ],
)
def test_shared_path(one, other, shared):
    assert Glob(one).shared_path(Glob(other)) == shared


PATTERNS = st.lists(st.sampled_from(["a", "b", "*", "**", "a*", "*.c", "?", "{a,b.c}"]), min_size=1, max_size=3).map(
    "/".join
)
PATHS = st.lists(st.sampled_from(["a", "b", "ab", "b.c", "a.c"]), min_size=1, max_size=4).map("/".join)


@given(PATTERNS, PATTERNS, st.lists(PATHS, min_size=30, max_size=30))
def test_an_overlap_is_found_exactly_when_there_is_one(one, other, paths):
    one, other = Glob(one), Glob(other)
    shared = one.shared_path(other)
    if shared is None:
        assert not any(one.matches(path) and other.matches(path) for path in paths)
    else:
        assert one.matches(shared)
        assert other.matches(shared)
