import re

import pytest

from rally_lint.ops.audit import audit
from rally_lint.ops.check import check
from rally_lint.ops.gate import gate
from rally_lint.ops.project import open_project
from rally_lint.rules.base import Stage
from rally_lint.rules.registry import RULES
from tests.unsafe_text.planted import BODY

_FILE = re.compile(r'^(`{3,})\w+ title="(\S+)(?: \(([^)]+)\))?"\n(.*?)^\1$', re.MULTILINE | re.DOTALL)
each_rule = pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.name)


def findings(repo, rule, example):
    files = _FILE.findall(example.replace("<36 letters and digits>", BODY).replace("<U+202E>", "\u202e"))
    assert files
    for _, path, when, text in files:
        if when not in ("", "deleted"):
            repo.write(path, text)
    repo.commit()
    for _, path, when, text in files:
        if when == "deleted":
            repo.delete(path)
        elif not when:
            repo.write(path, text)
    if "(20 commits ago)" in example:
        repo.commit_code(20, days_from_now=20)
        return audit(open_project(repo.root)).diagnostics
    named = [repo.root / ".build-loop/channel"] if rule.stage is Stage.CHANNEL else []
    project = open_project(repo.root, base="main")
    return (gate(project) if rule.stage is Stage.GATE else check(project, named)).diagnostics


@each_rule
def test_the_bad_example_gets_this_finding_alone(rule, repo):
    bad = rule.doc.partition("\nBad:\n")[2].partition("\nGood:\n")[0]
    assert [(found.rule, found.severity) for found in findings(repo, rule, bad)] == [(rule.name, rule.severity)]


@each_rule
def test_the_good_example_passes(rule, repo):
    found = findings(repo, rule, rule.doc.partition("\nGood:\n")[2])
    assert [one for one in found if one.severity != "info" or one.rule == rule.name] == []
