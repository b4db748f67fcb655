"""The manners of team messages."""

import json
import re
from collections.abc import Iterator

from rally_lint.hosts.catalog import lead_names
from rally_lint.hosts.names import agent_key, agent_keys
from rally_lint.model.messages import Message, word_count
from rally_lint.parse.node import Node
from rally_lint.parse.placeholders import BROADCAST_TAGS
from rally_lint.results import Severity
from rally_lint.rules.base import Check, Finding, rule
from rally_lint.text import spelling
from rally_lint.text.patterns import lazy
from rally_lint.text.wording import counted, listed, quote

_UNSPACED = lazy(f"[{spelling.UNSPACED}]")
_TAGGED = lazy(rf"[\W_]{{0,16}}?(?:{'|'.join(map(re.escape, BROADCAST_TAGS))})", re.IGNORECASE)


def _summaries(check: Check) -> Iterator[tuple[Message, Node, int]]:
    for message in check.messages:
        if text := message.root.string("summary"):
            yield message, message.root.fields["summary"], word_count(text)


def _length(check: Check) -> str:
    return f"{check.settings.min_words} to {check.settings.max_words} words"


@rule("error")
def missing_summary(check: Check) -> Iterator[Finding]:
    """A message or broadcast has no `summary`.

    The summary is what the lead sees first. In the newer form this is a warning, since hosts supply one.

    Bad:

    ```yaml title=".ai/messages/ping.yaml"
    type: message
    recipient: tester
    content: How far along are the tide tests?
    ```

    Good:

    ```yaml title=".ai/messages/ping.yaml"
    type: message
    recipient: tester
    content: How far along are the tide tests?
    summary: Asking how the tide tests are going
    ```
    """
    for message in check.messages:
        if message.is_conversation and "summary" not in message.root.fields:
            remedy = f"Add `summary: ...`, a preview of {_length(check)}."
            severity: Severity | None = "warning" if message.is_newer_form else None
            yield Finding(message.root.label, "The message has no summary", remedy, message.document, severity)


@rule("error")
def summary_too_long(check: Check) -> Iterator[Finding]:
    """A summary has more words than `summary.max-words`, which is 10 by default.

    It is shown on one line, and cut short there.

    Bad:

    ```yaml title=".ai/messages/ping.yaml"
    to: tester
    message: How far along are the tide tests?
    summary: Just checking in to ask how far along the tide tests are
    ```

    Good:

    ```yaml title=".ai/messages/ping.yaml"
    to: tester
    message: How far along are the tide tests?
    summary: Asking how the tide tests are going
    ```
    """
    for message, node, count in _summaries(check):
        if count > check.settings.max_words:
            remedy = f"Cut it to {_length(check)}, and leave the detail to the message."
            yield Finding(node.span, f"The summary has {counted(count, 'word')}", remedy, message.document)


@rule("warning")
def summary_too_short(check: Check) -> Iterator[Finding]:
    """A summary has fewer words than `summary.min-words`, which is 5 by default.

    It cannot be told from the others in a list. This is a warning because widely used templates have three or four
    words. Scripts that are written without spaces are not counted.

    Bad:

    ```yaml title=".ai/messages/ping.yaml"
    to: tester
    message: How far along are the tide tests?
    summary: Progress check
    ```

    Good:

    ```yaml title=".ai/messages/ping.yaml"
    to: tester
    message: How far along are the tide tests?
    summary: Asking how the tide tests are going
    ```
    """
    for message, node, count in _summaries(check):
        if count < check.settings.min_words and not _UNSPACED.search(node.text) and "{{" not in node.text:
            remedy = f"Say what it is about, in {_length(check)}."
            yield Finding(node.span, f"The summary has {counted(count, 'word')}", remedy, message.document)


@rule("error")
def json_status_message(check: Check) -> Iterator[Finding]:
    """A message's text is, as a whole, a JSON object.

    Teammates read language; nothing parses the object. Hosts do not take it for a request or a response either.

    Bad:

    ```yaml title=".ai/messages/done.yaml"
    to: rally
    message: '{"status": "idle", "task": 4}'
    summary: The tide tests are all written
    ```

    Good:

    ```yaml title=".ai/messages/done.yaml"
    to: rally
    message: The tide tests are written and pass. I am free for more.
    summary: The tide tests are all written
    ```
    """
    for message in check.messages:
        if message.text is None:
            continue
        status = _json_object(message.text.text)
        if status is not None:
            is_request = str(status.get("type")).startswith(("shutdown_", "plan_approval_"))
            remedy = "Send it as keys of the call, not as a string." if is_request else "Say it in a sentence or two."
            yield Finding(message.text.label, "The message's text is a JSON object", remedy, message.document)


def _json_object(text: str) -> dict[str, object] | None:
    if not text.lstrip().startswith("{"):
        return None
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


@rule("warning")
def needless_broadcast(check: Check) -> Iterator[Finding]:
    """A broadcast is not a shared-file update, an emergency stop or a policy change.

    A broadcast interrupts every teammate and is paid for in each one's context.

    Bad:

    ```yaml title=".ai/messages/news.yaml"
    to: "*"
    message: Heights in tides.py are now in metres.
    summary: Tide heights are now in metres
    ```

    Good:

    ```yaml title=".ai/messages/news.yaml"
    to: "*"
    message: "[SHARED FILE UPDATE] Heights in tides.py are now in metres."
    summary: Tide heights are now in metres
    ```
    """
    for message in check.messages:
        if message.is_broadcast and message.text and not _TAGGED.match(" ".join(message.text.text[:200].split())):
            remedy = f"Send it to those who need it, or start it with {listed(f'`{tag}`' for tag in BROADCAST_TAGS)}."
            yield Finding(
                message.text.label, "The broadcast gives no reason to reach everyone", remedy, message.document
            )


@rule("warning")
def peer_message(check: Check) -> Iterator[Finding]:
    """One teammate messages another, and not the lead.

    The lead cannot direct what it does not hear of. The rule needs a `from` key. Naming the lead in a `cc` key
    satisfies it.

    Bad:

    ```yaml title=".ai/messages/units.yaml"
    from: tester
    to: backend
    message: Let us keep the heights in feet.
    summary: Proposing feet for the tide heights
    ```

    Good:

    ```yaml title=".ai/messages/units.yaml"
    from: tester
    to: rally
    message: Let us keep the heights in feet.
    summary: Proposing feet for the tide heights
    ```
    """
    leads = set(map(agent_key, (check.settings.lead, *lead_names(), "main")))
    for message in check.messages:
        sender, recipient, copied = message.root.string("from"), message.recipient, message.root.get("cc")
        if not (sender and recipient and message.is_conversation) or message.is_broadcast:
            continue
        named = [sender, recipient.text]
        if copied:
            named += [node.text for node in copied.walk()]
        if not any(leads & agent_keys(name) for name in named):
            text = f"{quote(sender)} messages {quote(recipient.text)} without the lead"
            remedy = f"Send it to `{check.settings.lead}`. If the lead asked for this, add `cc: {check.settings.lead}`."
            yield Finding(recipient.span, text, remedy, message.document)
