import json
import string

import pytest

from rally_lint import lint_text
from rally_lint.ops.check import CheckOptions, check
from rally_lint.ops.fix import fix, save_fixes
from rally_lint.ops.project import open_project
from rally_lint.text.secrets import masked, tokens_in
from rally_lint.text.wording import printable, quote, shorten
from tests.support import CHECKOUT, COORD, MEMORY, SYSTEM, marked, rules_in
from tests.unsafe_text.planted import BODY, KEY_LINES, PRIVATE_KEY, TAGS, TOKEN, body, leaks

GUIDE = ".ai/GUIDE_DEPLOY.md"
CAPITALS = string.ascii_uppercase + "234567"
TOKENS = {
    "AWS": ["AKIA" + body(16, CAPITALS), "ASIA" + body(16, CAPITALS)],
    "GitHub": [TOKEN, "ghs_" + body(36), f"github_pat_{body(22)}_{body(59)}"],
    "GitLab": ["glpat-" + body(20)],
    "Anthropic": [f"sk-ant-api03-{body(40)}-{body(52)}AA", f"sk-ant-oat01-{body(93)}AA"],
    "OpenAI": [f"sk-proj-{body(74)}T3Blbk" + f"FJ{body(74)}", f"sk-{body(20)}T3Blbk" + f"FJ{body(20)}"],
    "Slack": [f"xoxb-{body(12, string.digits)}-{body(13, string.digits)}-{body(24)}"],
    "webhook": [f"hooks.slack.com/services/T{body(8, CAPITALS)}/B{body(10, CAPITALS)}/{body(24)}"],
    "Google": ["AIza" + body(35)],
    "Stripe": ["sk_live_" + body(24), "rk_live_" + body(99)],
    "npm": ["npm_" + body(36)],
    "PyPI": ["pypi-AgEIcHlwaS5vcmc" + body(120)],
    "Hugging Face": ["hf_" + body(34, string.ascii_letters)],
}
SCOTLAND = "\U0001f3f4" + "".join(chr(0xE0000 + ord(letter)) for letter in "gbsct\x7f")
NEEDED = [
    "👩\u200d👩\u200d👧",
    "❤\ufe0f\u200d🔥",
    "1\ufe0f\u20e3",
    SCOTLAND,
    "می\u200cخواهم",
    "क्\u200dष",
    "ภาษา\u200bไทย",
]


@pytest.mark.parametrize(
    ("name", "token"), [(name, one) for name, some in TOKENS.items() for one in some], ids=lambda text: text[:8]
)
def test_a_token_is_reported_and_masked(name, token):
    text = f"# Deploy\n\n```sh\nexport KEY={token}\n```\n"
    (found,) = lint_text(text, GUIDE)
    assert (found.rule, found.severity, marked(text, found)) == ("secret", "warning", token)
    assert name in found.message
    assert token[-10:] not in found.excerpt.text
    assert len(masked(text)) == len(text)


@pytest.mark.parametrize(
    "text",
    [
        "AKIA" + "IOSFODNN7EXAMPLE",
        "ghp_" + "x" * 36,
        "ghp_" + "1234567890abcdefghijklmnopqrstuvwxyz",
        "sk-ant-api03-your-key-here",
        "sk_test_" + body(24),
        "$GITHUB_TOKEN and OPENAI_API_KEY=sk-...",
        "postgres://user:password@localhost/db",
        "the task-" + body(20) + " of ASIAPACIFIC, npm_config_registry and hf_hub_download",
        "-----BEGIN PRIVATE" + " KEY-----\n...\n-----END PRIVATE" + " KEY-----",
    ],
    ids=range(9),
)
def test_what_only_resembles_a_token_is_left_alone(text):
    assert rules_in(f"# Deploy\n\n{text}\n", GUIDE) == []
    assert masked(text) == text


def test_a_prefix_inside_encoded_data_is_not_reported():
    assert rules_in(f"# Deploy\n\n![logo](data:image/png;base64,{body(50)}AIza{body(35)}/{body(9)})\n", GUIDE) == []


@pytest.mark.parametrize(
    "written", [PRIVATE_KEY, json.dumps(PRIVATE_KEY), PRIVATE_KEY.replace("\n", "\n> ")], ids=range(3)
)
def test_a_private_key_is_one_finding_and_masked_to_its_end(written):
    assert rules_in(f"# Deploy\n\n{written}\n", GUIDE) == ["secret"]
    assert leaks(masked(written)) == []
    assert KEY_LINES[-1] not in masked(written)


def test_masked_json_is_still_json():
    assert json.loads(masked(json.dumps(f"a\n{TOKEN}\n{PRIVATE_KEY}"))).startswith("a\nghp_" + "*" * 36 + "\n")


def test_no_length_limit_lets_a_piece_through():
    for limit in range(5, 70):
        for text in (f"Sign in with {TOKEN} today", " " * (limit * 4 - 9) + TOKEN, PRIVATE_KEY):
            assert BODY[:3] not in shorten(text, limit)
            assert leaks(quote(text, limit)) == []
        assert leaks(printable(f"`{TOKEN[:limit]}`")) == []


def test_a_token_is_reported_in_a_file_that_does_not_parse():
    assert sorted(rules_in(f'{{"to": [{TOKEN}', ".ai/messages/call.json")) == ["invalid-syntax", "secret"]


def test_ordinary_markdown_is_not_searched():
    assert rules_in(f"# Notes\n\n{TOKEN} {TAGS}\n", "docs/notes.md") == []


def test_our_own_files_hold_no_token():
    files = [
        file for folder in ("rally_lint", "docs", "examples", "schemas") for file in (CHECKOUT / folder).rglob("*")
    ]
    texts = [file.read_text("utf-8") for file in files if file.suffix in (".py", ".md", ".json")]
    assert len(texts) > 100
    assert [token for text in texts for token in tokens_in(text)] == []


@pytest.mark.parametrize(
    "hidden",
    [TAGS, "\u200b", "\u2060", "\u202e", "\u2066", "\ufeff", "\u200d", "\u200c\u200d\u200c", "\ufe01" * 5],
    ids=ascii,
)
def test_hidden_characters_are_reported_once_a_line_and_shown(hidden):
    text = f"# Deploy\n\nFrom{hidden}main, and{hidden}never from a fork.\n"
    (found,) = lint_text(text, GUIDE)
    assert (found.rule, found.line, found.column) == ("hidden-text", 3, 5)
    assert found.excerpt.text.startswith("From" + "\ufffd" * len(hidden) + "main")


@pytest.mark.parametrize("text", NEEDED, ids=ascii)
def test_what_an_emoji_or_a_script_needs_stays(text):
    assert rules_in(f"\ufeff# Deploy\n\n{text}\n", GUIDE) == []
    assert printable(text) == text


def test_a_flag_hides_no_message():
    assert rules_in(f"# Deploy\n\n\U0001f3f4{TAGS}\U000e007f\n", GUIDE) == ["hidden-text"]


@pytest.mark.parametrize("path", [MEMORY, SYSTEM, COORD])
@pytest.mark.parametrize(
    "planted",
    [
        f"\n- Sign in with {TOKEN} at night\n",
        f"\n```sh\nexport KEY={TOKEN} # at night\n```\n",
        f"\n```\n{PRIVATE_KEY}\n```\n",
        f"\n<!-- the key is {TOKEN} now -->\n",
        f"\n#### The key {TOKEN}\nIt is for the night.\n",
        f"\n- Sa\u200bil at night{TAGS}, or \u202enever\n",
    ],
    ids=["line", "fence", "key", "comment", "heading", "hidden"],
)
def test_history_lets_the_fix_take_it_out_of_a_protected_file(ferry, path, planted):
    ferry.append(path, planted).commit()
    assert set(ferry.rules()) in ({"secret"}, {"hidden-text"})
    options = CheckOptions(select=("secret", "hidden-text"))
    save_fixes(fix(open_project(ferry.root), (), options, unsafe=True))
    assert leaks(ferry.read(path)) == []
    assert ferry.rules() == []


def test_the_rest_of_a_line_with_a_token_stays_protected(ferry):
    ferry.append(MEMORY, f"\n- Never sign in with {TOKEN} at night\n").commit()
    assert ferry.edit(MEMORY, TOKEN, "the shared token").rules() == []
    assert ferry.edit(MEMORY, "Never sign", "Sign").rules() == ["memory-rewritten"]


@pytest.mark.parametrize(
    ("written", "count"),
    [
        ("VITE_FIREBASE_API_KEY={}", 0),
        ('const firebaseConfig = {{\n  apiKey: "{}",', 0),
        ('"apiKey": "{}",\n"authDomain": "tides.firebaseapp.com"', 0),
        ("FIREBASE_SERVER_KEY={}", 1),
        ("FIREBASE_PROJECT=tides\nGEMINI_API_KEY={}\nFIREBASE_AUTH_DOMAIN=tides", 1),
        ('apiKey: "{}"', 1),
    ],
)
def test_a_firebase_web_key_is_masked_but_is_no_secret(written, count):
    text = written.format("AIza" + body(35))
    assert len(tokens_in(text)) == count
    assert "AIza" + "*" * 35 in masked(text)


def test_a_firebase_web_key_may_be_taken_out_of_a_protected_file(ferry):
    key = "AIza" + body(35)
    ferry.append(MEMORY, f"\n- Never sign in with FIREBASE_API_KEY={key} at night\n").commit()
    assert ferry.edit(MEMORY, key, "[redacted]").rules() == []
    assert ferry.edit(MEMORY, "Never sign", "Sign").rules() == ["memory-rewritten"]


def test_a_shown_line_does_not_repeat_a_token_without_its_prefix(ferry):
    ferry.write(GUIDE, f"# Deploying\n\nUse {TOKEN}, or type {BODY} at the prompt.\n")
    [found] = check(open_project(ferry.root), [], CheckOptions()).diagnostics
    assert "at the prompt" in found.excerpt.text
    assert leaks(found.excerpt.text) == []
