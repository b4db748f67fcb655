from collections import Counter

from tests.gate.histories import play

SEEDS = range(10)


def test_the_gate_agrees_with_who_saw_what(tmp_path):
    counts = Counter()
    for seed in SEEDS:
        play(tmp_path / str(seed), seed, counts)
    assert counts["verdicts that had to pass"] >= 3
    assert counts["verdicts that had to fail"] >= 3
