import pytest

from spacy_c2r.formats import rsd
from tests.trees import nn, ns, sn


def rows(*lines):
    """Each line is `id text depth head label`."""
    return "".join("{}\t{}\t{}\t_\t_\t_\t{}\t{}\t_\t_\n".format(*line.split(" ")) for line in lines)


def test_members_attach_to_the_first_and_depth_orders_attachments():
    source = rows('1 "a 1 2 goal_r', "2 b 0 0 ROOT", "3 c 0 2 list_m", "4 d 0 2 list_m")
    tree = sn("goal", '"a', nn("list", "b", "c", "d"))
    assert rsd.dumps(tree) == source
    assert rsd.loads(source) == tree


def test_without_depths_the_nearest_attaches_first():
    source = rows("1 a _ 2 goal", "2 b _ 0 ROOT", "3 c _ 2 cause", "4 d _ 2 list_m")
    assert rsd.loads(source) == sn("goal", "a", nn("list", ns("cause", "b", "c"), "d"))


def test_names_the_column_that_it_leaves_unread():
    assert rsd.load_document("1\ta\t0\t_\t_\tlen=1\t0\tROOT").dropped == ("EDU features",)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (rows("1 a 0 2 x_r", "2 b 0 1 x_r"), "line 1 .* cycle"),
        (rows("1 a 0 0 ROOT", "2 b 0 7 x_r"), "line 2 has head '7'"),
        (rows("1 a 0 0 ROOT", "1 b 0 0 ROOT"), "line 2 has a duplicate id"),
        (rows("1 a 0 0 ROOT", "2 b 0 0 ROOT", "3 c 0 1 x_r"), "line 1: .* not neighbours"),
        (rows("1 a 0 0 ROOT", "2 b 0 1 _"), "line 2 has a head but no relation"),
        (rows("1 a 0 0 ROOT", "2 b 0 1 cause_r")[:-9], "line 2 has 8 .* needs 10"),
        ("1\ta\t0", "line 1 has 3 tab-separated columns"),
    ],
)
def test_refuses_with_line_and_cause(source, message):
    with pytest.raises(ValueError, match=message):
        rsd.loads(source)
