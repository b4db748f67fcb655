"""Real servers on loopback, and a real Chromium."""

import socket
import subprocess
import time
import urllib.request
from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

from tests.support import need

_FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-first-run"]
# A test waits for what it expects, so only a failing one waits this long.
PATIENCE_MS = 60_000
expect.set_options(timeout=PATIENCE_MS)


@contextmanager
def served(command, folder):
    """`{}` in the command stands for a free port."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    log = folder.parent / f"server-{port}.log"
    with log.open("w") as stream:
        process = subprocess.Popen(
            [str(word).format(port) for word in command], cwd=folder, stdout=stream, stderr=stream
        )
    try:
        for _ in range(1800):
            try:
                urllib.request.build_opener(urllib.request.ProxyHandler({})).open(f"http://127.0.0.1:{port}/").close()
                break
            except OSError:
                assert process.poll() is None, log.read_text()
                time.sleep(0.1)
        yield f"http://127.0.0.1:{port}/", process, log
    finally:
        process.kill()
        process.wait()


@contextmanager
def browsing(**options):
    """A page that fails the test if it tries another host, or a script of ours throws."""
    program = need("chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=_FLAGS)
        page = browser.new_context(permissions=["clipboard-read", "clipboard-write"], **options).new_page()
        page.set_default_timeout(PATIENCE_MS)
        faults = []
        page.context.route(
            lambda url: not url.startswith("http://127.0.0.1:"),
            lambda route: (faults.append(route.request.url), route.abort()),
        )
        page.on("pageerror", lambda error: faults.append(str(error)))
        yield page
        browser.close()
    assert faults == []
