"""What the real Prettier and mdformat do to a project is no change, and hides no field."""

import json
import subprocess
from pathlib import Path

import mdformat
import pytest

from rally_lint import lint_text
from rally_lint.kinds.catalog import builtin_catalog
from rally_lint.parse.file import parse
from rally_lint.text import spelling
from rally_lint.text.source import Source
from tests.history.test_append_only import OLD, judged
from tests.support import APPROVAL, COORD, HANDOFF, MEMORY, SYSTEM, THREAD, edited, need, node_module

MARKUP = (Path(__file__).parent / "markup.txt").read_text("utf-8")
TIGHT_THREAD = """\
## Handoff: Piers
**From:** Codex
**To:** Claude Code
**Changes Made:**
- Two piers
**Ready for Review:**
- The north one

## Review: Piers
**Reviewer:** Claude Code
**Status:** Needs Revisions
**Next Steps:** Measure the north pier again at low water, and then write down what the gauge says
"""
PRETTIER = """
const prettier = require(process.argv[1]);
const [files, options] = JSON.parse(require("fs").readFileSync(0, "utf8"));
Promise.all(files.map((text) => prettier.format(text, {parser: "markdown", ...options})))
  .then((texts) => console.log(JSON.stringify(texts)));
"""


def prettier(**options):
    def formatted(texts):
        command = [need("node"), "-e", PRETTIER, node_module("prettier")]
        return json.loads(subprocess.check_output(command, input=json.dumps([texts, options]).encode()))

    return formatted


def with_mdformat(extensions=("gfm",), **options):
    return lambda texts: [mdformat.text(text, options=options, extensions=extensions) for text in texts]


FORMATTERS = {
    "prettier": prettier(),
    "prettier always": prettier(proseWrap="always"),
    "prettier narrow": prettier(proseWrap="always", printWidth=37, tabWidth=4, singleQuote=True, semi=False),
    "prettier never": prettier(proseWrap="never", useTabs=True, endOfLine="crlf"),
    "mdformat": with_mdformat(extensions=()),
    "mdformat 80": with_mdformat(wrap=80, number=True),
    "mdformat 43": with_mdformat(wrap=43),
    "mdformat no": with_mdformat(wrap="no"),
}


def said(path, text):
    """The words of each field of each document, short of the sample of markup."""
    nodes = (node for one in parse(Source(path, text), builtin_catalog()).documents for node in one.root.walk())
    fields = (node for node in nodes if node.part and node.part.role in ("field", "text") and not node.fields)
    return [(node.part.name, spelling.words(node.text.partition("A height is")[0])) for node in fields]


@pytest.mark.parametrize("name", FORMATTERS)
def test_formatting_changes_nothing(ferry, name):
    entry = f"### 2026-05-04: All *the* markup\n**Decision:** Use it\n**Rationale:** It is there\n\n{MARKUP}\n"
    ferry.append(MEMORY, f"\n{entry}## Markup\n\n{MARKUP}").append(SYSTEM, f"\n{MARKUP}").write(THREAD, TIGHT_THREAD)
    verdict = "### 2026-05-08 10:00 UTC — claude_code PASS\n**Step:** P1\n**Verdict:** PASS\n**Evidence:** see"
    ferry.append(COORD, f"\n{verdict}\n\n{MARKUP}")
    ferry.commit()
    rules_before = ferry.rules()
    # mdformat needs a plugin for front matter.
    paths = [path for path in ferry.git("ls-files", "*.md").split() if not ferry.read(path).startswith("---")]
    before = [ferry.read(path) for path in paths]
    after = FORMATTERS[name](before)
    for path, text in zip(paths, after, strict=True):
        ferry.write(path, text)
    assert {MEMORY, SYSTEM, COORD} <= set(ferry.git("diff", "--name-only").split())
    # build-loop's own parser does need each field on a line of its own.
    found = [one for one in ferry.check().diagnostics if one.rule not in (*rules_before, "nonportable-verdict")]
    assert [(one.path, one.message) for one in found] == []
    for path, old, new in zip(paths, before, after, strict=True):
        assert said(path, new) == said(path, old)


@pytest.mark.parametrize("path", [MEMORY, SYSTEM])
@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("depth_m * 100", "depth*m * 100"),
        ("    return depth", "return depth"),
        ("keel:50", "keel:60"),
        ("        north: 2", "    north: 2"),
        ("*never*", "~~never~~"),
        ("example.com/charts", "example.com/maps"),
        ("tide --check", "tide --force"),
    ],
)
def test_a_real_change_in_the_same_markup_is_seen(repo, path, old, new):
    assert judged(repo, f"{OLD}\n{MARKUP}", f"{OLD}\n{edited(MARKUP, old, new)}", path)


@pytest.mark.parametrize(
    ("text", "rules"),
    [
        ("**Reviewer:** Claude Code **Status:**\nApproved", []),
        ("**Reviewer:** Claude Code **Status:** Needs\nRevisions **Next\nSteps:** Round down", []),
        ("**Reviewer:** Claude Code\n\nWrite **Status:** Approved when done", ["missing-field"]),
        ("**Reviewer:** Claude Code, see `a **Status:** Approved b`", ["missing-field"]),
        ("**Note:** it was **Status:** Rejected before\n**Reviewer:** Claude Code\n**Status:** Approved", []),
    ],
)
def test_a_label_inside_a_line_is_a_field_only_among_fields(text, rules):
    review = APPROVAL.partition("**Reviewer")[0] + text + "\n"
    assert [found.rule for found in lint_text(HANDOFF + review, THREAD)] == rules
