"""`handoff`, `review`, `ask` and `answer`, which each add a document to a thread."""

from collections.abc import Sequence

from rally_lint.channel.types import Json
from rally_lint.errors import RallyError
from rally_lint.mcp.call import Call
from rally_lint.mcp.tool import Tool, finding_text, text, texts, without_empty
from rally_lint.ops.client_identity import client_caller
from rally_lint.ops.new import NewDocument, NewRequest, new_document
from rally_lint.ops.plan import plan_and_apply
from rally_lint.text.wording import listed

Value = str | Sequence[str]
_THREAD = text("The thread, as `next` gives it. By default, this branch's.")


def handoff_tool(call: Call, thread: str | None = None, subject: str | None = None, **parts: Value) -> Json:
    """Hand finished work to another agent for review, or hand it back after revisions. Git supplies the files."""
    return _write(call, "handoff", thread, subject, parts)


def review_tool(call: Call, thread: str | None = None, **parts: Value) -> Json:
    """Record your review of another agent's handoff. Read the change first: an approval covers it as it is now."""
    if parts["status"] != "Approved" and not parts.get("next_steps"):
        raise RallyError("A review that does not approve needs `next_steps`, so that the author knows what to do.")
    return _write(call, "review", thread, None, parts)


def ask_tool(call: Call, question: str, thread: str | None = None, **parts: Value) -> Json:
    """Put a question to another agent, in a document that waits in its `next` until it is answered."""
    return _write(call, "question", thread, question, parts)


def answer_tool(call: Call, answer: str, thread: str | None = None, **parts: Value) -> Json:
    """Answer an open question or failure report."""
    return _write(call, "answer", thread, answer, parts)


def _write(call: Call, kind: str, thread: str | None, argument: str | None, parts: dict[str, Value]) -> Json:
    """Each part fills the template's blank of the same name."""
    values = {name.upper(): _as_list(value) for name, value in parts.items()}
    request = NewRequest(
        template=kind,
        values={blank: given for blank, given in values.items() if given},
        folder=call.folder,
        thread=thread,
        save=True,
        argument=argument,
        caller=client_caller(call.workspace.root, call.client, call.name),
    )
    document = plan_and_apply(call.project, lambda: _complete(new_document(call.project.afresh(), request)))
    return without_empty({"wrote": document.drafts[0].path, "notes": document.notes})


def _as_list(value: Value) -> list[str]:
    return [value] if isinstance(value, str) else list(value)


def _complete(document: NewDocument) -> NewDocument:
    """The command line leaves blanks for an editor to fill in. A tool's caller can simply call again."""
    if document.unfilled:
        missing = listed([f"`{option}`" for option in document.unfilled], "and")
        raise RallyError(f"Nothing was written. Call again with {missing}.")
    if document.errors:
        reasons = " ".join(map(finding_text, document.errors))
        raise RallyError(f"Nothing was written. {reasons}")
    return document


TOOLS = (
    Tool(
        handoff_tool,
        {
            "subject": text("What the work is, in a few words. Not needed after a review."),
            "to": text("The reviewer's name, or its tool's. Not needed after a review."),
            "ready_for_review": texts("What the reviewer should look at."),
            "changes_made": texts("Only to replace git's list. Each item has a `path` in backticks."),
            "thread": _THREAD,
        },
    ),
    Tool(
        review_tool,
        {
            "status": text("The outcome.", enum=["Approved", "Needs Revisions", "Rejected"]),
            "next_steps": texts("What the author must do. Needed unless you approve."),
            "security": text("What you found on security."),
            "architecture": text("What you found on design."),
            "performance": text("What you found on speed."),
            "thread": _THREAD,
        },
        required=["status"],
    ),
    Tool(
        ask_tool,
        {
            "question": text("What you need to know."),
            "to": text("Who should answer. By default, the lead."),
            "options": texts("The choices that you see."),
            "recommendation": text("Which one you would take, and why."),
            "thread": _THREAD,
        },
        required=["question"],
    ),
    Tool(
        answer_tool,
        {
            "answer": text("Your answer."),
            "subject": text("The question's subject, if several are open."),
            "thread": text("The thread, as `next` gives it."),
        },
        required=["answer"],
    ),
)
