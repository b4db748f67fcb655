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


def test_a_path_that_git_refuses_does_not_pass_the_others_off_as_unignored(repo):
    repo.write(".gitignore", "*.log\n").write("src/a.py", "").commit()
    (repo.root / "link").symlink_to("src")
    git = Git(repo.root)
    assert git.ignores_each(["a.txt", "a.log"]) == {"a.txt": False, "a.log": True}
    assert git.ignores_each(["link/a.txt", "a.log"]) == {}
