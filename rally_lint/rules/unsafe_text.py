"""Text that no agent's file should hold: access tokens, and characters that a person cannot see."""

import unicodedata
from collections.abc import Iterator
from itertools import groupby

from rally_lint.results import Fix
from rally_lint.rules.base import Check, Finding, Stage, rule
from rally_lint.text.hidden import hidden_runs
from rally_lint.text.secrets import REDACTED, tokens_in
from rally_lint.text.source import Span
from rally_lint.text.splice import Edit
from rally_lint.text.wording import counted, how_to_redact

# Pasting brings these along. They carry no message, and reorder nothing.
_STRAYS = frozenset("\u200b\u2060\ufeff")


def _is_for_agents(check: Check) -> bool:
    about = check.file.classification
    return check.file.is_protocol or bool(about.role or about.protection)


@rule("warning", Stage.SYNTAX)
def secret(check: Check) -> Iterator[Finding]:
    """A file holds an access token or a private key.

    Agents write down what worked, and every later session sends the file to a model. The rule knows a token by its
    provider's prefix and its full length, so names of variables, passwords and documentation's sample keys are not
    reported. rally-lint never prints a token. Taking one out of a protected file needs no `Redacts` record.

    In this example, `<36 letters and digits>` stands for the body of a real token.

    Bad:

    ```markdown title=".ai/GUIDE_DEPLOY.md"
    Sign in with ghp_<36 letters and digits>.
    ```

    Good:

    ```markdown title=".ai/GUIDE_DEPLOY.md"
    Sign in with the token in `$DEPLOY_TOKEN`.
    ```
    """
    source = check.file.source
    if not (source.has_token and _is_for_agents(check)):
        return
    for token in tokens_in(source.text):
        whole = Span(token.start, token.end)
        on_first_line = Span(token.start, min(token.end, source.line_span(token.start).end))
        fix = Fix(f"Replace it with {REDACTED}", (Edit(whole, REDACTED),), is_safe=False)
        yield Finding(on_first_line, f"This looks like {token.name}", how_to_redact(source.path), fix=fix)


@rule("warning", Stage.SYNTAX)
def hidden_text(check: Check) -> Iterator[Finding]:
    """A line holds characters that a model reads and a person does not see.

    Tag characters can spell out an instruction that no review shows, and a direction override makes a line look other
    than it reads. Zero-width characters also break searches and pasted commands. The joiners and tags that an emoji or
    a script needs are not reported. rally-lint prints U+FFFD in place of each hidden character.

    In this example, `<U+202E>` stands for that one character.

    Bad:

    ```markdown title=".ai/GUIDE_DEPLOY.md"
    Deploy from <U+202E>main.
    ```

    Good:

    ```markdown title=".ai/GUIDE_DEPLOY.md"
    Deploy from main.
    ```
    """
    if not _is_for_agents(check):
        return
    source = check.file.source
    all_runs = (Span(*run) for run in hidden_runs(source.text) if not _is_deliberate(source.text, *run))
    for _, on_line in groupby(all_runs, key=check.line):
        runs = list(on_line)
        characters = "".join(map(source.slice, runs))
        fix = Fix("Remove them", tuple(Edit(run, "") for run in runs), is_safe=_STRAYS.issuperset(characters))
        yield Finding(
            Span(runs[0].start, runs[-1].end),
            f"The line has {counted(len(characters), 'invisible character')}: {_described(characters)}",
            _remedy(fix),
            fix=fix,
        )


def _is_deliberate(text: str, start: int, end: int) -> bool:
    """One stray that is quoted as code, or that keeps an inner fence from closing. Without it, the text would break."""
    if text[start:end] not in _STRAYS:
        return False
    before, after = text[max(0, start - 2) : start], text[end : end + 3]
    is_quoted = before.rstrip("'\"").endswith("`") and after.lstrip("'\"").startswith("`")
    return is_quoted or after in ("```", "~~~") or _is_a_mark_in_code(text, start)


def _is_a_mark_in_code(text: str, at: int) -> bool:
    """Code that strips a byte-order mark may hold one, as a pattern or a string of its own."""
    return text[at] == "\ufeff" and text[max(0, at - 2) : at] in ("/^", "'^", '"^')


def _described(characters: str) -> str:
    """It never spells out what tag characters say, since an agent reads the finding."""
    first = characters[0]
    name = "a tag character" if "\U000e0000" <= first <= "\U000e007f" else unicodedata.name(first).lower()
    described = f"U+{ord(first):04X} ({name})"
    if len(set(characters)) > 1:
        return f"{described} and others"
    return described


def _remedy(fix: Fix) -> str:
    if fix.is_safe:
        return "Remove what is invisible, as `rally-lint check --fix` does."
    return "Find out who added this, then remove it with `rally-lint check --select hidden-text --fix --unsafe-fixes`."
