"""From a keystroke to its findings, in a project of 2,000 documents."""

import random
import statistics
import subprocess
import time

from tests.bench.audit import WORDS, entry, memory
from tests.bench.measuring import AGAINST, ENVIRONMENT, PROGRAM
from tests.bench.projects import committed
from tests.lsp.connection import Connection
from tests.support import APPROVAL, HANDOFF, MEMORY, THREAD, Folder


def p95(connection, uri, text, keystrokes):
    connection.send(
        "textDocument/didOpen", {"textDocument": {"uri": uri, "languageId": "markdown", "version": 0, "text": text}}
    )
    connection.receive()
    times, at = [], text.index("tide ", len(text) // 2)
    for version in range(1, keystrokes + 1):
        change = {
            "textDocument": {"uri": uri, "version": version},
            "contentChanges": [{"text": text[:at] + "x" * version + text[at:]}],
        }
        started = time.perf_counter()
        connection.send("textDocument/didChange", change)
        connection.receive()
        times.append(time.perf_counter() - started)
        time.sleep(0.05)
    connection.send("textDocument/didClose", {"textDocument": {"uri": uri}})
    connection.receive()
    return 1000 * statistics.quantiles(times, n=20)[-1]


def run(folder):
    chance, project = random.Random(1), Folder(folder)
    for number in range(2000):
        project.write(f".ai/handoffs/{number}.md", HANDOFF + APPROVAL)
    points = "".join(f"- tide {' '.join(chance.choices(WORDS, k=12))}\n" for _ in range(115))
    project.write(THREAD, HANDOFF.replace("Heights are in centimetres", "`src/a.py`") + points).write("src/a.py", "")
    project.write(MEMORY, memory([entry(number, chance) for number in range(1700)]))
    committed(project)
    for program in filter(None, (PROGRAM, AGAINST)):
        measure(program, project)


def measure(program, project):
    with subprocess.Popen([program, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=ENVIRONMENT) as server:
        connection = Connection(server)
        connection.start()
        for path, keystrokes, target in ((THREAD, 100, 30), (MEMORY, 40, 300)):
            text = project.read(path)
            took = p95(connection, (project.root / path).as_uri(), text, keystrokes)
            build = " with the other build" if program == AGAINST else ""
            print(
                f"keystroke in {len(text) // 1000} KB{build}: {took:.0f} ms at p95, {took / target:.2f} of the "
                f"{target} ms allowed"
            )
