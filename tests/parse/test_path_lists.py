import pytest

from rally_lint.parse.path_lists import claims_in, globs_in


@pytest.mark.parametrize(
    ("text", "globs"),
    [
        ("src/**, docs", ["src/**", "docs"]),
        ('["src/**", "*.{js,css}"]', ["src/**", "*.{js,css}"]),
        ("`src/a.py` (the `total` function) and `lib/`", ["src/a.py", "lib/"]),
        ("everything under `web/` except `web/db/`", ["web/"]),
        ("`old.py` → `new.py`", ["old.py", "new.py"]),
        ("app/(shop)/page.tsx", ["app/(shop)/page.tsx"]),
        ("the release notes", []),
        ("None", []),
        ("./", ["./"]),
        ("[src/a.py](src/a.py)", ["src/a.py"]),
    ],
)
def test_globs(text, globs):
    assert [glob for glob, *_ in globs_in(text)] == globs


@pytest.mark.parametrize(
    ("text", "paths"),
    [
        ("`src/a.py`: reads `data/b.csv`", ["src/a.py"]),
        ("✅ Updated src/a.py to round down", ["src/a.py"]),
        ("[x] **src/a.py:12-20**, `b.py` (new) and [c.md](c.md)", ["src/a.py", "b.py", "c.md"]),
        ("`old.py` → `new.py`", ["old.py", "new.py"]),
        ("src\\a.py - faster", ["src/a.py"]),
        ("`.github/workflows/`", [".github/workflows/"]),
        ("Makefile", ["Makefile"]),
        ("Annotated `total`", []),
        ("`cart.total`", []),
        ("`/api/users` endpoint", []),
        ("`@scope/pkg.js`", []),
        ("Node.js upgrade", []),
        ("CI/CD: faster", []),
        ("https://example.com/a.html", []),
    ],
)
def test_certain_claims(text, paths):
    assert [path for path, _, _, certain in claims_in(text) if certain] == paths
