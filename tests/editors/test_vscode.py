"""The packaged extension in VS Code, as code-server serves it to Chromium.

code-server calls its gallery whatever it is told, so `make test-vscode` runs this in a network of loopback alone.
"""

import socket
import subprocess
import time
from contextlib import suppress

import pytest
from playwright.sync_api import TimeoutError as PlaywrightTimeoutError
from playwright.sync_api import expect, sync_playwright

from tests.support import CHECKOUT, HANDOFF, PROGRAM, THREAD, edited, missing, need

EXTENSION = CHECKOUT / "build/rally-lint.vsix"
# The test has a network to itself, so the port is free.
ADDRESS = "127.0.0.1:8124"
# A step takes seconds. The limit only ends a run that hangs.
LIMIT = 600_000


@pytest.fixture
def code_server(ferry):
    if [name for _, name in socket.if_nameindex()] != ["lo"] or not EXTENSION.exists():
        missing("The extension, in a network of its own (`make test-vscode`),")
    subprocess.run([need("code-server"), "--install-extension", EXTENSION], capture_output=True, check=True)
    (ferry.root / ".venv/bin").mkdir(parents=True)
    (ferry.root / ".venv/bin/rally-lint").symlink_to(PROGRAM)
    quiet = ["--disable-telemetry", "--disable-update-check", "--disable-workspace-trust"]
    command = ["code-server", "--auth", "none", "--bind-addr", ADDRESS, *quiet]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert any("server listening" in line for line in server.stdout)
            yield f"http://{ADDRESS}/?folder={ferry.root}"
        finally:
            server.terminate()


def apply_quick_fix(page, title, until):
    """The menu closes whenever something else takes the focus, as parts of VS Code do while it starts."""
    offer = page.locator(".action-widget .monaco-list-row", has_text=title)
    deadline = time.monotonic() + LIMIT / 1000
    while not until.count():
        assert time.monotonic() < deadline, "The fix was not offered, or not applied."
        page.keyboard.press("Escape")
        page.locator(".view-line", has_text="Handoff").click(position={"x": 40, "y": 5})
        page.keyboard.press("Control+.")
        with suppress(PlaywrightTimeoutError):
            offer.wait_for(timeout=15_000)
            # Enter would type into the document if the menu had closed meanwhile. This key only accepts an offer.
            page.keyboard.press("Control+.")
            until.wait_for(timeout=15_000)


def test_vs_code_shows_a_finding_and_applies_its_fix(ferry, code_server):
    ferry.write(THREAD, edited(HANDOFF, "**From", "**Frmo"))
    open_file = f'[["openFile","vscode-remote://{ADDRESS}{ferry.root / THREAD}"]]'
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=need("chromium")).new_page()
        page.set_default_timeout(LIMIT)
        page.goto(f"{code_server}&payload={open_file}")
        underline = page.locator(".squiggly-error")
        expect(underline).to_have_count(1, timeout=LIMIT)
        page.keyboard.press("Control+Shift+M")
        finding = page.locator(".markers-panel .monaco-list-row", has_text="missing-field")
        finding.wait_for()
        apply_quick_fix(page, "Change to", until=page.locator(".view-line", has_text="**From:**"))
        expect(underline).to_have_count(0, timeout=LIMIT)
