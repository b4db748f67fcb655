"""The site for 1,000 threads, 1,000 memory entries and 100,000 records, beside Material on 1,000 plain pages."""

import random
import sys

from tests.bench.audit import WORDS, entry, memory
from tests.bench.measuring import PROGRAM, Job, medians, show
from tests.bench.projects import committed
from tests.bench.status import write_records
from tests.support import APPROVAL, HANDOFF, MEMORY, Folder


def run(folder):
    chance = random.Random(1)
    project, plain = Folder(folder / "project"), Folder(folder / "plain")
    entries = [entry(number, chance) for number in range(1000)]
    for number in range(1000):
        thread = (HANDOFF + " ".join(chance.choices(WORDS, k=100)) + "\n" + APPROVAL).replace("Tides", f"Work {number}")
        project.write(f".ai/handoffs/{number}.md", thread.replace("Heights are in centimetres", f"`src/{number}.py`"))
        project.write(f"src/{number}.py", "")
        plain.write(f"docs/{number}.md", thread + entries[number])
    project.write(MEMORY, memory(entries))
    plain.write("docs/index.md", "# Home").write(
        "mkdocs.yml", "site_name: a\ntheme: {name: material, font: false}\nnav: [index.md]\n"
    )
    committed(project)
    write_records(project.root / ".build-loop/channel", 100_000)
    project.write(".build-loop/channel/.gitignore", "*")
    jobs = (
        Job([PROGRAM, "site", "build", "--output", folder / "site"], project.root),
        Job([sys.executable, "-m", "mkdocs", "build"], plain.root),
    )
    show("site build", *medians(*jobs, rounds=3), "Material on 1,000 plain pages")
    print(f"site build: {sum(file.stat().st_size for file in (folder / 'site').rglob('*')) / 1e6:.0f} MB")
