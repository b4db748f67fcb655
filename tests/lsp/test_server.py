import asyncio
import subprocess
import sys

import pytest
import pytest_lsp
from lsprotocol import types
from pytest_lsp import ClientServerConfig

from tests.bench.audit import memory
from tests.lsp.connection import Connection
from tests.support import APPROVAL, COORD, HANDOFF, MEMORY, PROGRAM, THREAD, edited
from tests.unsafe_text.planted import BODY, TOKEN


@pytest_lsp.fixture(config=ClientServerConfig(server_command=[PROGRAM, "lsp"]))
async def client(lsp_client: pytest_lsp.LanguageClient):
    yield
    await lsp_client.shutdown_session()


class Editing:
    def __init__(self, client, project):
        self.client, self.project, self.version = client, project, 0

    async def start(self, encoding="utf-16", *others):
        general = types.GeneralClientCapabilities(position_encodings=[encoding])
        snippets = types.CompletionClientCapabilities(
            completion_item=types.ClientCompletionItemOptions(snippet_support=True)
        )
        capabilities = types.ClientCapabilities(
            general=general, text_document=types.TextDocumentClientCapabilities(completion=snippets)
        )
        folders = [types.WorkspaceFolder(one.root.as_uri(), one.root.name) for one in (self.project, *others)]
        await self.client.initialize_session(types.InitializeParams(capabilities, workspace_folders=folders))
        return self

    async def settled(self):
        """Requests are answered in order, so all that came before has been published."""
        await self.client.text_document_document_link_async(types.DocumentLinkParams(self.document))
        return list(self.client.diagnostics.get(self.document.uri, []))

    async def open(self, path, text):
        uri = path if ":" in path else (self.project.root / path).as_uri()
        self.document, self.text = types.TextDocumentIdentifier(uri), text
        self.client.text_document_did_open(
            types.DidOpenTextDocumentParams(types.TextDocumentItem(uri, "markdown", 0, text))
        )
        return await self.settled()

    async def type(self, text):
        self.version, self.text = self.version + 1, text
        document = types.VersionedTextDocumentIdentifier(self.version, self.document.uri)
        self.client.text_document_did_change(
            types.DidChangeTextDocumentParams(document, [types.TextDocumentContentChangeWholeDocument(text)])
        )
        return await self.settled()

    async def until(self, rules):
        async with asyncio.timeout(60):
            while [found.code for found in await self.settled()] != rules:
                await asyncio.sleep(0.1)

    async def apply(self, title, place):
        actions = await self.client.text_document_code_action_async(
            types.CodeActionParams(self.document, place, types.CodeActionContext([]))
        )
        (edit,) = next(action for action in actions if action.title.startswith(title)).edit.changes[self.document.uri]
        lines = self.text.split("\n")
        start, end = (
            sum(len(line) + 1 for line in lines[: at.line]) + at.character for at in (edit.range.start, edit.range.end)
        )
        return await self.type(self.text[:start] + edit.new_text + self.text[end:])

    async def complete(self, path, text):
        before = text.partition("‸")[0].split("\n")
        await self.open(path, text.replace("‸", ""))
        params = types.CompletionParams(self.document, types.Position(len(before) - 1, len(before[-1])))
        return [item.label for item in await self.client.text_document_completion_async(params)]


@pytest.fixture
def editing(client, ferry):
    return Editing(client, ferry)


@pytest.mark.parametrize(("encoding", "start"), [("utf-16", 15), ("utf-8", 17), ("utf-32", 14)])
async def test_positions(editing, encoding, start):
    await editing.start(encoding)
    (found,) = await editing.open(
        THREAD, "a\u2028b\n" + HANDOFF + edited(APPROVAL, "**Status:** Approved", "😀 **Status:** Maybe")
    )
    assert (found.code, found.range) == (
        "invalid-value",
        types.Range(types.Position(15, start), types.Position(15, start + 5)),
    )


async def test_a_deleted_memory_line_is_underlined_and_can_be_restored(editing, ferry):
    await editing.start()
    whole = ferry.read(MEMORY)
    assert await editing.open(MEMORY, whole) == []
    found = await editing.type(
        edited(
            edited(whole, "**Pattern:** Call `height_at`; never read the table directly\n", ""), "a minute", "an hour"
        )
    )
    assert [one.code for one in found] == ["memory-rewritten"] * 2
    assert len(await editing.apply("Restore this entry", found[0].range)) == 1
    assert editing.text == edited(whole, "a minute", "an hour")


async def test_a_long_memory_gets_the_command_lines_findings(editing, ferry):
    entries = [
        f"### 2026-05-04: Number {number}\n**Decision:** {'tide ' * 30}\n**Rationale:** {number}\n\n"
        for number in range(200)
    ]
    whole = memory(entries).replace("**Rationale:** 7\n", "")
    ferry.write(MEMORY, whole).commit()
    await (await editing.start()).open(MEMORY, whole)
    for old, new in [
        ("** 150\n", "** 151\n"),
        (entries[3], ""),
        ("## Design D", "## D"),
        (entries[9], "```\n"),
        ("## Things", "### 2026-05-05: New\n**Decsion:** a\n## Things"),
    ]:
        found = await editing.type(edited(whole, old, new))
        expected = ferry.write(MEMORY, editing.text).check().diagnostics
        assert sorted((one.code, one.message.partition("\n")[0]) for one in found) == sorted(
            (one.rule, one.message) for one in expected
        )
    await editing.apply("Change to", found[-1].range)
    assert "New\n**Decision:** a" in editing.text


async def test_quick_fix_and_fix_all(editing):
    found = await (await editing.start()).open(
        THREAD, edited(edited(edited(HANDOFF, "From", "Frmo"), "Changes", "Chnages"), "Review", "Reveiw")
    )
    assert len(await editing.apply("Change to `From`", found[0].range)) == 2
    assert (await editing.apply("Apply all", found[0].range), editing.text) == ([], HANDOFF)


async def test_completion_offers_no_token(editing):
    await editing.start()
    names = await editing.complete(THREAD, f"## Handoff: a\n**From:** {TOKEN}, Gull\n**To:** ‸")
    assert "Gull" in names
    assert not any(BODY in name for name in names)


async def test_completion(editing, ferry):
    ferry.write("src/new.py", "")
    await editing.start()
    assert {"To", "Ready for Review", "review template"} <= set(
        await editing.complete(THREAD, "## Handoff: a\n**From:** b\n‸")
    )
    assert await editing.complete(THREAD, "## Review: a\n**Status:** ‸") == ["Needs Revisions", "Approved", "Rejected"]
    assert "Codex" in await editing.complete(THREAD, "## Handoff: a\n**To:** ‸")
    assert await editing.complete(THREAD, "## Handoff: a\n**Created:**\n- ‸") == ["src/new.py"]
    assert await editing.complete(COORD, ferry.read(COORD) + "\n### 2026-05-08 — a PASS\n**Step:** ‸") == [
        "P1",
        "P2",
        "P3",
    ]
    assert "broadcast" in await editing.complete(".ai/messages/a.yaml", "recipient: a\ntype: ‸")
    assert await editing.complete("README.md", "# Hello\n‸") == []


async def test_hover_word_count_outline_and_links(editing, client, ferry):
    await (await editing.start()).open(THREAD, edited(HANDOFF, "Heights are in centimetres", "`src/tides.py`"))
    assert (
        "Who did the work"
        in (
            await client.text_document_hover_async(types.HoverParams(editing.document, types.Position(2, 4)))
        ).contents.value
    )
    (symbol,) = await client.text_document_document_symbol_async(types.DocumentSymbolParams(editing.document))
    assert [symbol.name, *(one.name for one in symbol.children)] == [
        "Handoff: Tides",
        "From",
        "To",
        "Changes Made",
        "Ready for Review",
    ]
    (link,) = await client.text_document_document_link_async(types.DocumentLinkParams(editing.document))
    assert link.target == (ferry.root / "src/tides.py").as_uri()
    await editing.open(".ai/messages/a.yaml", "to: a\nmessage: b\nsummary: one two three\n")
    (hint,) = await client.text_document_inlay_hint_async(types.InlayHintParams(editing.document, symbol.range))
    assert hint.label == "3 words (5 to 10)"


async def test_configuration_head_and_siblings_refresh_open_documents(editing, ferry):
    await (await editing.start()).open(".ai/handoffs/t/2.md", APPROVAL)
    await editing.until(["review-without-handoff"])
    ferry.write(".ai/handoffs/t/1.md", HANDOFF.replace("Codex", "Claude Code"))
    await editing.until(["self-review"])
    ferry.write("rally-lint.toml", '[rules]\nself-review = "off"')
    await editing.until([])
    await editing.open(MEMORY, ferry.edit(MEMORY, "a minute", "an hour").read(MEMORY))
    await editing.until(["memory-rewritten"])
    ferry.commit()
    await editing.until([])


async def test_a_finding_goes_when_the_base_moves_past_it(editing, ferry):
    ferry.git("switch", "-qc", "work")
    ferry.edit(MEMORY, "a minute", "an hour").commit()
    await (await editing.start()).open(MEMORY, ferry.read(MEMORY))
    await editing.until(["memory-rewritten"])
    ferry.git("branch", "-f", "main", "HEAD")
    await editing.until([])


async def test_it_chooses_files_and_applies_the_baseline_as_check_does(editing, ferry):
    faulty = edited(HANDOFF, "**To:** Claude Code\n", "")
    ferry.write("rally-lint.toml", 'append-only = ["NOTES.txt"]\nexclude = ["old/**"]\n')
    ferry.write("NOTES.txt", "- One\n- Two\n").write(THREAD, faulty).run("check", "--write-baseline")
    ferry.commit()
    await editing.start()
    for path, text, rules in [
        ("NOTES.txt", "- Two\n", ["memory-rewritten"]),
        ("old/a.md", faulty, []),
        (THREAD, faulty, []),
        (".ai/handoffs/other.md", faulty, ["missing-field"]),
    ]:
        assert [one.code for one in await editing.open(path, text)] == rules
        assert [one.rule for one in ferry.write(path, text).check(path).diagnostics] == rules


async def test_several_folders_untitled_buffers_and_a_broken_configuration(editing, client, ferry, folder):
    ferry.write("rally-lint.toml", "profil = 1")
    folder.write("rally-lint.toml", 'profile = "relaxed"')
    await editing.start("utf-16", folder)
    faulty = edited(HANDOFF, "**To:** Claude Code\n", "")
    assert (await editing.open("README.md", "## Question\n```\n"), client.messages) == ([], [])
    assert [one.code for one in await editing.open("untitled:Untitled-1", faulty)] == ["missing-field"]
    assert "Did you mean `profile`" in client.messages[0].message
    assert await editing.open((folder.root / THREAD).as_uri(), faulty) == []


@pytest.mark.parametrize("how", ["input ends", "editor dies"])
def test_it_exits_with_its_editor(how):
    with (
        subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as editor,
        subprocess.Popen([PROGRAM, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server,
    ):
        connection = Connection(server)
        connection.start(editor.pid)
        connection.request(
            "textDocument/hover", {"textDocument": {"uri": "file:///a.md"}, "position": {"line": 0, "character": 0}}
        )
        if how == "input ends":
            server.stdin.close()
        else:
            editor.communicate(b"\n")
        assert server.wait(60) == 0
        editor.kill()
