"""Names that belong to no known agent."""

from collections.abc import Iterator

from rally_lint.hosts.catalog import built_in_agents, lead_names
from rally_lint.hosts.names import agent_key
from rally_lint.parse.document import Document
from rally_lint.rules.base import Check, Finding, rule
from rally_lint.text import spelling
from rally_lint.text.source import Span
from rally_lint.text.wording import nearest, quote, shorten, suggestion

_NOT_AGENTS = ("user", "the user", "human", "all", "everyone", "main", "unassigned", "none", "nobody")


@rule("warning")
def unknown_agent(check: Check) -> Iterator[Finding]:
    """A command names an agent that does not exist, or a document names one outside `team.members`.

    Work sent to a mistyped name reaches nobody. Names compare without case, remark, spaces, `-` or `_`. Documents are
    judged only when `team.members` is set; the lead and the user always count as known.

    Bad:

    ```markdown title=".ai/commands/audit.md"
    ---
    agent: auditer
    ---
    Audit the change.
    ```

    ```markdown title=".ai/agents/auditor.md"
    You audit changes for security faults.
    ```

    Good:

    ```markdown title=".ai/commands/audit.md"
    ---
    agent: auditor
    ---
    Audit the change.
    ```

    ```markdown title=".ai/agents/auditor.md"
    You audit changes for security faults.
    ```
    """
    yield from _missing_agents(check)
    members = check.settings.members
    if not members:
        return
    known = set(map(agent_key, (*members, check.settings.lead, *lead_names(), *_NOT_AGENTS)))
    for document in check.file.documents:
        for value, span in _named_agents(document):
            # `nexus:01` is one session of nexus.
            for name in spelling.agent_names(value):
                if known.isdisjoint(map(agent_key, (name, name.partition(":")[0]))):
                    remedy = f"{suggestion(name, members)} A new member goes in `team.members`."
                    yield Finding(span, f"{quote(name)} is not a member of the team", remedy, document)


def _named_agents(document: Document) -> Iterator[tuple[str, Span]]:
    root = document.root
    if document.kind.name == "ownership-map":
        yield from ((name, node.label) for name, node in root.fields.items() if "{{" not in name)
    elif document.kind.name == "message":
        for key in ("to", "recipient", "from"):
            if root.string(key):
                yield root.string(key), root.fields[key].span
    else:
        named = (node for node in root.walk() if node.part and node.part.format == "agent")
        yield from ((node.text, node.span) for node in named if not node.is_unknown)


def _missing_agents(check: Check) -> Iterator[Finding]:
    defined = check.context.agents
    if defined is None:
        return
    for command in check.file.of_kind("command"):
        name = command.root.string("agent")
        key = agent_key(name.rpartition("/")[2].removesuffix(".md"))
        known = map(agent_key, (*defined, *built_in_agents()))
        # `plugin:agent` lives outside the repository.
        if name and ":" not in name and key not in known:
            close = nearest(name, sorted(defined))
            guess = f"Did you mean `{shorten(close, 60)}`? If not, add" if close else "Add"
            new_file = check.settings.layout.path_for("agent", shorten(name, 60))
            remedy = f"{guess} `{new_file}`, or remove the `agent` key."
            yield Finding(command.root.fields["agent"].span, f"There is no agent named {quote(name)}", remedy)
