"""Ten times the documents, ten times the memory, and a repository that is mostly other Markdown."""

from tests.bench.measuring import PROGRAM, Job, expect, medians, show
from tests.bench.projects import Writer, committed, write_project
from tests.support import MEMORY, Folder

COLD = [PROGRAM, "check", "--no-cache"]


def memory_with_a_new_entry(root, size):
    writer = Writer()
    project = committed(Folder(root).write(MEMORY, writer.memory(size * 1000 // len(writer.memory(1000)))))
    project.edit(MEMORY, "## Things to Avoid", f"{writer.entry('more')}## Things to Avoid")
    # Its size is its only fault.
    expect(job := Job(COLD, root), ": 1 warning.")
    return job


def run(folder):
    usual, large = (write_project(folder / str(count), count).root for count in (2000, 20_000))
    costs = medians(Job(COLD, large), Job(COLD, usual), rounds=3)
    show("20,000 documents, no cache", *costs, "2,000", at_most=11, mebibytes=300)

    costs = medians(*(memory_with_a_new_entry(folder / str(size), size) for size in (5_000_000, 500_000)))
    show("A 5 MB memory with one new entry", *costs, "500 KB", at_most=11, mebibytes=300)

    ordinary = write_project(folder / "ordinary", 20, ordinary=20_000).root
    jobs = Job([PROGRAM], ordinary), Job([PROGRAM], usual)
    for job, count in zip(jobs, ("in 20 files", "in 2,000 files"), strict=True):
        expect(job, count)
    show("20 documents among 20,000 files, cached", *medians(*jobs, rounds=15), "2,000 documents, cached", at_most=3)
