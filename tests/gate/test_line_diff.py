from hypothesis import given
from hypothesis import strategies as st

from rally_lint.review.line_diff import applied, hunks, kept_lines
from rally_lint.review.line_merge import carried

few_lines = st.lists(st.sampled_from([b"a\n", b"b\n", b"c\n", b"\n"]), max_size=12)


def longest_common(old, new):
    row = [0] * (len(new) + 1)
    for line in old:
        above, row = row, [0]
        for index, other in enumerate(new):
            row.append(above[index] + 1 if line == other else max(above[index + 1], row[-1]))
    return row[-1]


@given(few_lines, few_lines)
def test_the_hunks_are_a_shortest_edit(old, new):
    assert applied(old, hunks(old, new)) == new
    assert len(kept_lines(old, new)) == longest_common(old, new)


@given(few_lines, few_lines, few_lines)
def test_an_edit_is_carried_past_one_that_does_not_touch_it(old, new, top):
    old, new = [b"fence\n", *old], [b"fence\n", *new]
    assert carried(old, new, [*(b"# " + line for line in top), *old], may_be_there=False)[len(top) :] == new


def test_an_edit_gives_the_same_hunks_beside_another():
    old = [b"a\n", b"b\n", b"\n", b"c\n", b"d\n"]
    for edited in ([b"a\n", b"x\n", b"\n", b"y\n", *old[2:]], [*old[:3], b"x\n", b"\n", *old[3:]]):
        (alone,) = hunks(old, edited)
        assert hunks(old, [*edited, b"last\n"])[0] == alone
        assert hunks(old, [b"first\n", *edited])[-1] == alone
        assert carried(old, edited, [*edited, b"last\n"], may_be_there=True) == [*edited, b"last\n"]
