"""Questions to git that are started before they are asked."""

from rally_lint.disk.git import Git

BRANCHES = ("for-each-ref", "--format=%(refname)")


def test_a_question_that_is_never_asked_leaves_no_old_answer(repo):
    repo.write("a.txt", "").commit()
    git = Git(repo.root)
    with git.asking_ahead(BRANCHES):
        before = git.output(*BRANCHES)
    with git.asking_ahead(BRANCHES):
        git.output("rev-parse", "HEAD")
    repo.git("branch", "work")
    assert git.output(*BRANCHES) == before + b"refs/heads/work\n"
