import re

import pytest

from rally_lint.rules import RULES

_FILE = re.compile(r'^(`{3,})\w+ title="(\S+)( \(at the base\))?"\n(.*?)^\1$', re.MULTILINE | re.DOTALL)
each_rule = pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.name)


def findings(repo, example):
    files = _FILE.findall(example)
    assert files
    for _, path, at_base, text in files:
        if at_base:
            repo.write(path, text)
    repo.commit()
    for _, path, at_base, text in files:
        if not at_base:
            repo.write(path, text)
    return repo.check().diagnostics


@each_rule
def test_the_bad_example_gets_this_finding_alone(rule, repo):
    bad = rule.doc.partition("\nBad:\n")[2].partition("\nGood:\n")[0]
    assert [(found.rule, found.severity) for found in findings(repo, bad)] == [(rule.name, rule.severity)]


@each_rule
def test_the_good_example_passes(rule, repo):
    assert [found for found in findings(repo, rule.doc.partition("\nGood:\n")[2]) if found.severity != "info"] == []
