"""Shares a large run among the processor's cores. A worker that fails only costs time."""

import gc
import os
import signal
from collections.abc import Callable, Generator, Sequence
from contextlib import suppress
from typing import Any, TypeVar

Batch = TypeVar("Batch")
Answer = TypeVar("Answer")
_MAX_WORKERS = 8


def available() -> int:
    """Workers are forked, so that they start with all that the run knows."""
    if not hasattr(os, "fork"):
        return 1
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, _MAX_WORKERS)


def in_workers(work: Callable[[Batch], Answer], batches: Sequence[Batch], count: int) -> Generator[Answer, None, None]:
    """The answers that arrive, in any order. Close the iterator, and no worker is left."""
    # A pool would need semaphores, which some sandboxes deny, and its workers outlive a parent that is killed.
    from multiprocessing import connection, get_context

    context, processes, pipes = get_context("fork"), [], list[Any]()
    gc.freeze()
    try:
        # Ctrl-C reaches the whole group, and only this process may act on it.
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        try:
            with suppress(OSError):
                for number in range(count):
                    receiver, sender = context.Pipe(duplex=False)
                    pipes.append(receiver)
                    with sender:
                        process = context.Process(target=_serve, args=(work, batches[number::count], sender, pipes))
                        process.start()
                        processes.append(process)
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        while pipes:
            ready: Any
            for ready in connection.wait(pipes):
                try:
                    answer = ready.recv()
                except (EOFError, OSError):
                    pipes.remove(ready)
                else:
                    yield answer
    finally:
        for process in processes:
            process.kill()
            process.join()
        gc.unfreeze()


def _serve(work: Callable[[Batch], Answer], batches: Sequence[Batch], sender: Any, inherited: list[Any]) -> None:
    # With no reader left here, sending fails as soon as the parent has gone, however it went.
    for pipe in inherited:
        pipe.close()
    # The parent does again whatever fails here, and reports it.
    with suppress(Exception):
        for batch in batches:
            sender.send(work(batch))
