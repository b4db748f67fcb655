"""From a keystroke to its findings, in a project of 2,000 documents."""

import random
import statistics
import subprocess
import time
from collections import defaultdict

from tests.bench.audit import WORDS, entry, memory
from tests.bench.measuring import AGAINST, ENVIRONMENT, PROGRAM
from tests.bench.projects import committed
from tests.lsp.connection import Connection
from tests.support import APPROVAL, HANDOFF, MEMORY, THREAD, Folder

# Each file, with how many keystrokes are timed and the milliseconds that one may take.
TYPED = ((THREAD, 100, 30), (MEMORY, 40, 300))


def keystroke_times(connection, uri, text, keystrokes):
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
    return times


def run(folder):
    chance, project = random.Random(1), Folder(folder)
    for number in range(2000):
        project.write(f".ai/handoffs/{number}.md", HANDOFF + APPROVAL)
    points = "".join(f"- tide {' '.join(chance.choices(WORDS, k=12))}\n" for _ in range(115))
    project.write(THREAD, HANDOFF.replace("Heights are in centimetres", "`src/a.py`") + points).write("src/a.py", "")
    project.write(MEMORY, memory([entry(number, chance) for number in range(1700)]))
    committed(project)
    # Two builds take turns, and the 95th percentile needs many keystrokes to be steady.
    programs, turns = ((PROGRAM, AGAINST), 6) if AGAINST else ((PROGRAM,), 1)
    times = defaultdict(list)
    for _ in range(turns):
        for program in programs:
            for path, taken in measure(program, project):
                times[program, path] += taken
    for path, _, allowed in TYPED:
        took = p95(times[PROGRAM, path])
        line = f"keystroke in {len(project.read(path)) // 1000} KB: {took:.1f} ms at p95"
        if AGAINST:
            ratio = took / p95(times[AGAINST, path])
            print(f"{line}, {ratio:.2f} times the other build; target 1.10 {'met' if ratio <= 1.1 else 'MISSED'}")
        else:
            print(f"{line}, {took / allowed:.2f} of the {allowed} ms allowed")


def p95(times):
    return 1000 * statistics.quantiles(times, n=20)[-1]


def measure(program, project):
    with subprocess.Popen([program, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=ENVIRONMENT) as server:
        connection = Connection(server)
        connection.start()
        return [
            (path, keystroke_times(connection, (project.root / path).as_uri(), project.read(path), keystrokes))
            for path, keystrokes, _ in TYPED
        ]
