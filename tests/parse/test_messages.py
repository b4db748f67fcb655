import json

import pytest

from rally_lint import lint_text
from tests.support import marked, rules_in

YAML, JSON, INSTRUCTION, RECORD = ".ai/messages/a.yaml", ".ai/messages/a.json", "docs/team.md", ".ai/messages/a.md"
SUMMARY = "five words make a summary"
FAULTY = {"type": "shutdown_request"}


@pytest.mark.parametrize(
    ("path", "text", "count"),
    [
        (YAML, "type: shutdown_request\n", 1),
        (YAML, "- type: shutdown_request\n- SendMessage: {type: shutdown_request}\n", 2),
        (YAML, "type: shutdown_request\n---\n---\ntype: shutdown_request\n", 2),
        (YAML, "SendMessage:\n  type: shutdown_request\nSendMessage:\n  type: shutdown_request\n", 2),
        (YAML, "base: &a {type: shutdown_request}\nSendMessage:\n  <<: *a\n", 1),
        (YAML, "type: shutdown_request\nrecipient: ''\n", 1),
        (JSON, json.dumps([FAULTY, {"SendMessage": FAULTY}]), 2),
        (JSON + "l", f"{json.dumps(FAULTY)}\n\n{json.dumps(FAULTY)}", 2),
        (INSTRUCTION, "SendMessage:\n  type: shutdown_request\n", 1),
        (INSTRUCTION, "1. Send:\n   ```yaml\n   SendMessage:\n     type: shutdown_request\n   ```\n", 1),
        (INSTRUCTION, "```\nSendMessage({ type: 'shutdown_request', /* to whom? */ })\n```\n", 1),
        (INSTRUCTION, '```python\nSendMessage(to=name, summary=f"{a} b")\n```\n', 1),
    ],
)
def test_where_messages_are_read(path, text, count):
    assert rules_in(text, path) == ["missing-field"] * count


@pytest.mark.parametrize(
    "block",
    [
        'SendMessage({ to: "a", ... })',
        'SendMessage(to="a", ...)',
        "SendMessage({ to, message })",
        "SendMessage({ to: string, message: string | object, summary?: string })",
        'SendMessage({ to: "a", message: { type: "shutdown_response", request_id: id, approve: isDone(a, b) } })',
        'SendMessage({ to: "*", message: "hello", summary: "Hi" })',
        'SendMessage(to="a", message="one " + two, summary=f"{a} b c d e f g h i j k l m")',
        'SendMessage({ to: "+15550100", body: "hello" })',
        'sendMessage({ to: "a" })',
        "SendMessage(shutdown_request)",
        "SendMessage:\n  type: shutdown_response\n  request_id: string\n  approve: boolean",
        "SendMessage:\n  type: shutdown_response\n  request_id: [id]\n  approve: true | false",
        'SendMessage:\n  type: "message" | "broadcast"\n  recipient: {{NAME}}\n  content: [what] to [whom]',
        "SendMessage:\n  type: message\n  ...",
        "```yaml\nSendMessage:\n  type: message\n```",
    ],
)
def test_instructions_that_are_fine(block):
    assert rules_in(f"````\n{block}\n````\n", INSTRUCTION) == []


@pytest.mark.parametrize(
    ("message", "rules"),
    [
        ({"to": "a", "message": {"type": "shutdown_request"}}, []),
        ({"to": "a", "message": {"type": "plan_approval_response", "request_id": 7, "approve": False}}, []),
        ({"to": "a", "message": {"type": "idle"}}, ["invalid-value"]),
        ({"to": "a", "message": "b", "summary": SUMMARY, "type": "message", "extra": 1}, []),
        ({"to": "a", "message": "b", "summary": "潮位表を読み込む"}, []),
        ({"to": "a", "message": "b", "summary": "one — two — three — four"}, ["summary-too-short"]),
        ({"to": "a", "message": 'It said {"a": 1}', "summary": SUMMARY}, []),
        ({"to": "a", "message": "[what to do]", "summary": SUMMARY}, ["unfilled-placeholder"]),
        ({"to": "*", "message": "🚨 **[Emergency stop]** now", "summary": SUMMARY}, []),
        ({"from": "a", "to": "b", "cc": ["rally"], "message": "c", "summary": SUMMARY}, []),
        ({"from": "Team Lead", "to": "b", "message": "c", "summary": SUMMARY}, []),
        ({"type": "mesage", "recipient": "a"}, ["invalid-value"]),
        ({"type": "shutdown_response", "request_id": "a", "approve": "true"}, ["invalid-value"]),
        ({"colour": "blue"}, ["unrecognised-document"]),
    ],
)
def test_message_rules(message, rules):
    assert rules_in(json.dumps(message), JSON) == rules


def test_a_missing_summary_is_a_warning_only_in_the_newer_form():
    texts = ["to: a\nmessage: b\n", "type: message\nrecipient: a\ncontent: b\n"]
    assert [lint_text(text, YAML)[0].severity for text in texts] == ["warning", "error"]


def test_a_misspelt_key_is_named():
    (found,) = lint_text("type: shutdown_request\nrecipent: a\n", YAML)
    assert found.help == 'Change "recipent" on line 2 to `recipient`.'


def test_a_repeated_key():
    assert rules_in("type: shutdown_request\nrecipient: a\nrecipient: b\n", YAML) == ["duplicate-field"]


INNER = (
    'Héllo 😀 "you"\n\n## Failure Report\n**Task:** it\'s\n**Status:** Maybe\n### Problem\na\n### What Was Tried\n'
    "b\n### Help Needed\nc"
)


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (JSON, json.dumps({"to": "a", "summary": SUMMARY, "message": INNER}, indent=1)),
        (YAML, f"to: a\nsummary: {SUMMARY}\nmessage: {json.dumps(INNER, ensure_ascii=False)}"),
        (YAML, f"to: a\nsummary: {SUMMARY}\nmessage: | # Maybe not\n  " + INNER.replace("\n", "\n  ")),
        (YAML, f"to: a\nsummary: {SUMMARY}\nmessage: '" + INNER.replace("'", "''").replace("\n", "\n\n  ") + "'"),
        (RECORD, f"```js\nSendMessage({{to: 'a', summary: '{SUMMARY}', message: `{INNER}`}})\n```"),
        (
            RECORD,
            f"# Sent\n\nSendMessage:\n  to: a\n  summary: {SUMMARY}\n  message: |\n   " + INNER.replace("\n", "\n   "),
        ),
    ],
)
def test_a_document_in_a_message_is_reported_at_its_true_place(path, text):
    (found,) = lint_text(text, path)
    assert (found.rule, marked(text, found)) == ("invalid-value", "Maybe")
    assert "Status" in text.split("\n")[found.line - 1]


@pytest.mark.parametrize(
    ("path", "text", "line", "advice"),
    [
        (YAML, 'to: a\nmessage: "open\nsummary: b\n', 2, "Close the quote"),
        (YAML, "ownership_map:\n  a:\n    exclusive_write: **/x\n", 3, "needs quotes"),
        (YAML, "to: a\nmessage: note: b\n", 2, "Quote a value"),
        (YAML, "to: a\n\tmessage: b\n", 2, "tabs"),
        (JSON, '{"to": "a",\n "message": "b",\n}', 2, "Remove the comma"),
        (JSON, '[{"to": "a"},\n]', 1, "Remove the comma"),
        (JSON + "l", '{"to": "a"}\n{"to"\n', 2, "colon"),
        (RECORD, '```\nSendMessage({to: "a", message: "it said "no" to me"})\n```', 2, "quote"),
        (RECORD, '```\nSendMessage({to: "a"\n```', 2, "bracket"),
    ],
)
def test_syntax_errors(path, text, line, advice):
    (found,) = lint_text(text, path)
    assert (found.rule, found.line) == ("invalid-syntax", line)
    assert advice in found.help


def test_yaml_tags_construct_nothing(tmp_path):
    text = f"to: a\nmessage: !!python/object/apply:os.mkdir ['{tmp_path}/made']\n"
    assert rules_in(text, YAML) == ["invalid-value"]
    assert not (tmp_path / "made").exists()
