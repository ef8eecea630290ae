import pytest
from lxml import etree

from spacy_c2r.discourse import Edu, Tree
from spacy_c2r.formats import rs3
from tests.trees import nn, ns, sn

HEADER = """<header><relations>
<rel name="cause" type="rst"/><rel name="goal" type="rst"/><rel name="contrast" type="rst"/>
<rel name="contrast" type="multinuc"/><rel name="list" type="multinuc"/>
<rel name="sequence" type="multinuc"/><rel name="title" schema="Story"/></relations></header>"""


def xml(*units):
    """Each unit is `id text-or-type [parent relname]`, and goes on its own line from line 5."""
    lines = []
    for unit in units:
        id_, content, *link = unit.split()
        attributes = f'id="{id_}"' + (' parent="{}" relname="{}"'.format(*link) if link else "")
        if content in ("span", "multinuc", "schema", "constit"):
            lines.append(f'<group {attributes} type="{content}"/>')
        else:
            lines.append(f"<segment {attributes}>{content.strip('_')}</segment>")
    return f"<rst>{HEADER}<body>\n" + "\n".join(lines) + "\n</body></rst>"


@pytest.mark.parametrize(
    ("units", "expected"),
    [
        pytest.param(["7 a", "2 b 7 cause"], ns("cause", "a", "b"), id="no span group"),
        pytest.param(
            ["1 a 3 cause", "2 b 3 goal", "3 c", "4 d 3 goal", "5 e 3 cause"],
            sn("cause", "a", sn("goal", "b", ns("cause", ns("goal", "c", "d"), "e"))),
            id="satellites nest outwards, right first",
        ),
        pytest.param(
            ["1 a 9 list", "2 b 9 list", "3 c 9 list", "4 d 9 contrast", "9 multinuc"],
            ns("contrast", nn("list", "a", "b", "c"), "d"),
            id="a name of both types as a satellite",
        ),
        pytest.param(
            ["1 a 9 contrast", "2 b 9 contrast", "3 c 9 cause", "9 multinuc"],
            ns("cause", nn("contrast", "a", "b"), "c"),
            id="a name of both types as members",
        ),
        pytest.param(
            ["1 a 8 list", "8 multinuc 9 span", "9 span", "2 b 9 cause"],
            ns("cause", "a", "b"),
            id="unary groups",
        ),
        pytest.param(
            ["1 a 9 span", "2 b 1 cause", "9 span", "9 span", "8 span 9 span", "3 _ 1 goal"],
            ns("cause", "a", "b"),
            id="repeated line, childless group, blank segment",
        ),
        pytest.param(
            ["1 a 9 new", "2 b 9 new", "9 multinuc"], nn("new", "a", "b"), id="undeclared"
        ),
        pytest.param(["1 a 2 list", "2 b"], sn("list", "a", "b"), id="multinuc name on a segment"),
        pytest.param(["2 a", "1 b"], Tree.from_texts("ab"), id="segments only"),
        pytest.param(["1 AT&T.&amp;&x;"], Tree.from_texts(["AT&T.&&x;"]), id="bare ampersands"),
        pytest.param(["1 <![CDATA[R&D]]>&#233;"], Tree.from_texts(["R&Dé"]), id="CDATA"),
        pytest.param(
            ["1 a 9 list", "2 b 9 list", "3 c 9 cause", "9 span"],
            ns("cause", nn("list", "a", "b"), "c"),
            id="members under a span group",
        ),
        pytest.param(["1 &amp;gt;"], Tree.from_texts(["&gt;"]), id="unescaped once"),
    ],
)
def test_reads(units, expected):
    assert rs3.loads(xml(*units)) == expected


def test_a_loose_title_stays_a_root_of_its_own():
    tree = rs3.loads(xml("1 Title", "2 a", "3 b 2 cause"))
    assert [root.text for root in tree.roots] == ["Title", "a b"]


@pytest.mark.parametrize(
    ("units", "message"),
    [
        (["1 a 2 cause", "2 b 1 cause"], "line 5: segment 1 .* cycle"),
        (["1 a 1 cause"], "segment 1 .* cycle"),
        (["1 a", "2 b 9 cause"], "line 6: segment 2 has parent 9, which is not in the file"),
        (["1 a", "1 b"], "line 6: segment 1 has a duplicate id, first used on line 5"),
        (["1 a 9 span", "2 b 9 span", "9 span"], "line 7: group 9 has more than one nucleus"),
        (["1 a 9 list", "2 b 9 sequence", "9 multinuc"], "group 9 .* list, sequence"),
        (["1 a 9 cause", "9 span"], "group 9 has satellites but no nucleus"),
        (["1 a", "2 b", "3 c 1 cause"], "segment 1 joins EDUs 1 and 3, which are not neighbours"),
        (["1 a 9 cause", "2 b 9 cause", "9 span"], "group 9 has satellites but no nucleus"),
        (["1 a", "2 1<2"], "line 6.*&lt;"),
    ],
)
def test_refuses_with_place_and_cause(units, message):
    with pytest.raises(ValueError, match=message):
        rs3.loads(xml(*units))


@pytest.mark.parametrize("source", ["", xml("1 a")[:-9], "<html><body/></html>"])
def test_refuses_what_is_not_a_whole_rs3_file(source):
    with pytest.raises(ValueError, match=r"not well-formed XML|not an rs3 file"):
        rs3.loads(source)


def test_refuses_an_entity_bomb():
    entities = "".join(f'<!ENTITY e{i + 1} "{f"&e{i};" * 10}">' for i in range(9))
    with pytest.raises(ValueError, match=r"(?i)entit"):
        rs3.loads(f'<!DOCTYPE rst [<!ENTITY e0 "ha">{entities}]>' + xml("1 &e9;"))


def test_refuses_an_external_entity(tmp_path):
    (other := tmp_path / "other.txt").write_text("not part of the treebank")
    with pytest.raises(ValueError, match="entities"):
        rs3.loads(f'<!DOCTYPE rst [<!ENTITY e SYSTEM "{other.as_uri()}">]>' + xml("1 &e;"))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "windows-1252"])
def test_a_declared_encoding_is_followed(encoding):
    source = f'<?xml version="1.0" encoding="{encoding}"?>' + xml("1 café")
    assert rs3.loads(source.encode(encoding)).text == rs3.loads(source).text == "café"


@pytest.mark.parametrize(
    ("name", "word"), [("cp1251", "кафе"), ("iso8859-1", "café"), ("shiftjis", "表示")]
)
def test_the_encoding_in_rsttools_header_is_followed(name, word):
    source = xml(f"1 {word}").replace("<header>", f'<header><encoding name="{name}" />')
    assert rs3.loads(source.encode(name)).text == word
    assert rs3.loads(source.encode("utf-8-sig")).text == word


@pytest.mark.parametrize(
    ("header", "message"),
    [("", "line 5 is not utf-8 .* <encoding"), ('<encoding name="zip"/>', "unknown encoding")],
)
def test_an_encoding_is_never_guessed(header, message):
    with pytest.raises(ValueError, match=message):
        rs3.loads(xml("1 café").replace("<header>", f"<header>{header}").encode("cp1252"))


def test_the_header_tells_rsttool_the_encoding():
    written = rs3.dumps(Tree.from_texts(["café"]))
    assert etree.fromstring(written).find("header")[0].attrib == {"name": "utf-8"}
    assert ">café<" in written  # RSTTool does not read character references


@pytest.mark.parametrize("kind", ["schema", "constit"])
def test_a_schema_is_a_multinuclear_node(kind):
    document = rs3.load_document(xml("1 a 9 title", "2 b 9 body", "3 c 9 cause", f"9 {kind}"))
    assert document.tree == ns("cause", nn("Story", "a", "b"), "c")
    assert document.dropped == ("the roles of a schema's parts",)


def test_a_schema_that_has_been_through_rstweb():
    assert rs3.loads(xml("1 a 9 span", "2 b 9 span", "9 schema")) == nn("schema", "a", "b")


def test_keeps_the_header():
    relations = rs3.load_document(xml("1 a")).relations
    assert {("contrast", True), ("contrast", False), ("goal", False)} < relations


def test_paragraph_breaks_survive_where_rstweb_strips_them():
    text = "Port news\nShips slowed, and crews rested.\r\n\r\nNobody liked it."
    written = rs3.dumps(Tree(text, [Edu(0, 9), Edu(10, 23), Edu(24, 41), Edu(45, 61)]))
    assert rs3.loads(written).text == (
        "Port news\n\nShips slowed, and crews rested.\n\nNobody liked it."
    )
    for segment in etree.fromstring(written).iter("segment"):
        assert segment.text.strip().split(" ") == segment.text.split()


@pytest.mark.parametrize(
    ("segments", "text"),
    [
        (["a ", "\n\nb", " c\n", "\nd", "\ne"], "a\n\nb c\n\nd\ne"),
        (["a", "\n\n", "b"], "a\n\nb"),
        (["\n  a\n ", "\n  b\n\n\n ", "\n  c\n "], "a b\n\nc"),
    ],
    ids=["RSTTool", "blank segment", "XML formatter"],
)
def test_line_breaks_between_segments(segments, text):
    body = "".join(f'<segment id="{i}">{one}</segment>' for i, one in enumerate(segments, 1))
    assert rs3.loads(f"<rst><body>{body}</body></rst>").text == text


def test_satellite_on_a_multinuclear_node_survives_rs3():
    tree = ns("contrast", nn("contrast", "Rents rose,", "wages did not."), "Still, sales held.")
    assert rs3.loads(rs3.dumps(tree)) == tree


def test_labels_that_differ_only_in_spaces_keep_their_nuclearity():
    tree = ns("a  b", nn("a b", "one", "two"), "three")
    assert rs3.loads(rs3.dumps(tree)) == ns("a b", nn("a b", "one", "two"), "three")


def test_the_header_has_the_label_set_and_a_multinuclear_relation():
    written = rs3.dumps(ns("cause", "a", "b"), [("goal", False)])
    assert rs3.load_document(written).relations == {
        ("cause", False),
        ("goal", False),
        ("joint", True),
    }


def test_text_is_written_as_rstweb_splits_it():
    root = etree.fromstring(rs3.dumps(Tree.from_texts(["one\r\ntwo\f\x01 <b>\xa0&"])))
    assert root.findtext(".//segment") == "one two \ufffd <b>\xa0&"
