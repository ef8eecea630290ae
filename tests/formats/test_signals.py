"""Signals and secondary edges, through each format that holds them and onto other trees."""

import json
import random
from dataclasses import replace
from pathlib import Path

import pytest

from spacy_c2r.discourse import Document, SecondaryEdge, Signal, Tree
from spacy_c2r.discourse.transforms import binarize, flatten
from spacy_c2r.formats import record, rs3, rsd, rsd_signals
from tests.trees import nn, ns, random_tree, sn

RS4 = """<rst><header>
<relations><rel name="cause" type="rst"/><rel name="list" type="multinuc"/></relations>
<sigtypes><sig type="dm" subtypes="dm"/><sig type="graphical" subtypes="dash;layout"/></sigtypes>
</header><body>
<segment id="11" parent="21" relname="span">Ships slowed</segment>
<segment id="12" parent="11" relname="cause">because of fog ,</segment>
<segment id="13" parent="22" relname="list">and so crews rested .</segment>
<group id="21" type="span" parent="22" relname="list"/><group id="22" type="multinuc"/>
<secedges><secedge id="21-13" source="21" target="13" relname="cause"/></secedges>
<signals>
<signal source="12" type="dm" subtype="dm" tokens="3,4" status="gold"/>
<signal source="13" type="graphical" subtype="layout" tokens=""/>
<signal source="21-13" type="orphan" subtype="orphan" tokens="8"/>
</signals></body></rst>"""
SIGNALS = (
    Signal((1, 2), "dm", "dm", ((13, 20), (21, 23)), "gold"),
    Signal((2, 3), "graphical", "layout"),
)
EDGE = SecondaryEdge((0, 2), (2, 3), "cause", (Signal((0, 2), "orphan", "orphan", ((34, 36),)),))
RSD = """\
1\tShips slowed\t0\t_\t_\t_\t0\tROOT\t3:cause:1:0:orphan-so-8-_\t_
2\tbecause of fog ,\t0\t_\t_\t_\t1\tcause_r\t_\tdm-because of-3-4-gold
3\tand so crews rested .\t1\t_\t_\t_\t1\tlist_m\t_\tgraphical-layout-_-_
"""
TRIPS = {
    "rs4": lambda document: rs3.load_document(rs3.dump_document(document)),
    "rsd": lambda document: rsd.load_document(rsd.dump_document(document)),
    "json": lambda document: record.from_record(json.loads(record.dumps(document))),
}


def layers(document):
    return document.signals, document.secondary_edges


@pytest.mark.parametrize("document", [rs3.load_document(RS4), rsd.load_document(RSD)])
@pytest.mark.parametrize("trip", TRIPS.values(), ids=TRIPS)
def test_they_are_read_and_survive(document, trip):
    assert layers(document) == layers(trip(document)) == (SIGNALS, (EDGE,))
    assert not document.dropped


def test_rsd_is_written_as_gum_has_it_and_also_read_without_the_status():
    assert rsd.dump_document(rs3.load_document(RS4)) == RSD
    plain = rsd.load_document(RSD.replace("-gold", "").replace("-_-_", "-").replace("-_", ""))
    assert layers(plain) == ((SIGNALS[0]._replace(status=None), SIGNALS[1]), (EDGE,))


def test_rs3_has_the_signals_and_their_types_but_no_secondary_edges():
    document = rs3.load_document(rs3.dump_document(rs3.load_document(RS4), secondary_edges=False))
    assert layers(document) == (SIGNALS, ())
    assert ("graphical", "dash") in document.signal_types


@pytest.mark.parametrize("trip", TRIPS.values(), ids=TRIPS)
def test_any_signals_survive(trip):
    rng = random.Random(0)
    for _ in range(50):
        size = rng.randint(2, 10)
        pieces = ["so", "A-1", "x;y|z", "a\xa0b", "é:"]
        texts = [rng.choice([" ", "\n", " \t "]).join(rng.sample(pieces, 3)) for _ in range(size)]
        tree = random_tree(rng, size, binary=False, texts=texts)
        units = [(node.start, node.end) for node in tree.walk()]
        starts = [edu.start for edu in tree.edus]
        signals = []
        for node in tree.walk():
            if node.role == "S":
                start = rng.choice(starts)
                word = next(piece for piece in pieces if tree.text.startswith(piece, start))
                signals.append(
                    Signal((node.start, node.end), "dm", "dm", ((start, start + len(word)),))
                )
        edges = [SecondaryEdge(*rng.sample(units, 2), "cause") for _ in range(3)] * 2
        document = Document(tree, signals=tuple(signals), secondary_edges=tuple(edges))
        found = trip(document)
        assert sorted(found.secondary_edges) == sorted(edges)
        assert spelt(found) == spelt(document)


def spelt(document):
    return sorted((*s[:3], [document.text[a:b] for a, b in s.words]) for s in document.signals)


def test_words_are_counted_as_rstweb_counts_them():
    document = rs3.load_document(RS4.replace("Ships slowed", "Ships  slowed\nthen"))
    assert spelt(document)[0][3] == ["slowed\nthen", "because"]


@pytest.mark.parametrize(
    "document",
    [
        rs3.load_document(RS4.replace('source="12"', 'source="99"')),
        rs3.load_document(RS4.replace('"3,4"', '"3,400"')),
        rsd.load_document(RSD.replace("3-4-gold", "3-999999999")),
        rsd.load_document(RSD.replace("dm-because of-3-4-gold", "because")),
    ],
)
def test_a_broken_signal_is_reported_and_the_rest_are_read(document):
    assert layers(document) == (SIGNALS[1:], (EDGE,))
    assert "signals" in document.dropped[0]


def test_rsd_has_no_place_for_the_signal_of_a_first_member():
    document = rs3.load_document(RS4)
    assert not rsd_signals.loses_signals(document)
    assert rsd_signals.loses_signals(replace(document, signals=(Signal((0, 2), "dm", "dm"),)))


def test_a_new_tree_keeps_those_that_fit_and_names_the_orphans():
    document = rs3.load_document(RS4)
    first, second, third = document.tree.edu_texts
    relabelled = document.with_tree(nn("list", sn("cause", first, second), third))
    assert layers(relabelled) == (SIGNALS[1:], (EDGE,))
    assert relabelled.orphans == ("1 signal (EDUs 2)",)
    merged = document.with_tree(nn("list", f"{first} {second}", third))
    assert [edge[:2] for edge in merged.secondary_edges] == [((0, 1), (1, 2))]
    assert [signal.source for signal in merged.signals] == [(1, 2)]
    bare = document.with_tree(Tree(document.text))
    assert bare.orphans == ("2 signals (EDUs 2, 3)", "1 secondary edge (EDUs 1-2 to 3)")
    assert layers(bare) == ((), ())


def test_reshaping_lists_orphans_no_signal():
    tree = ns("cause", nn("list", "a", nn("list", "b", "c")), "d")
    signals = tuple(Signal(unit, "dm", "dm") for unit in [(1, 3), (2, 3), (3, 4)])
    flat = Document(tree, signals=signals).with_tree(flatten(tree))
    assert [signal.source for signal in flat.signals] == [(1, 2), (2, 3), (3, 4)]
    assert flat.with_tree(binarize(flat.tree)).signals == flat.signals


@pytest.mark.parametrize("trip", TRIPS.values(), ids=TRIPS)
def test_a_signal_on_no_node_is_refused(trip):
    with pytest.raises(ValueError, match="signal is on EDUs 1:3"):
        trip(replace(rs3.load_document(RS4), signals=(Signal((1, 3), "dm", "dm"),)))


def test_records_stored_in_format_2_open_whole():
    lines = (Path(__file__).parents[1] / "stored" / "format2.jsonl").read_text("utf-8")
    tree, tokens = (record.from_record(json.loads(line)) for line in lines.splitlines())
    assert (layers(tree), tree.extra) == ((SIGNALS, (EDGE,)), {"genre": "news"})
    assert "\tship\tNOUN\t" in tokens.conllu
    assert record.dumps(tree) + record.dumps(tokens) == lines


@pytest.mark.parametrize("version", [{}, {"format": 1}])
def test_a_users_keys_with_the_names_of_format_2_stay_the_users(version):
    own = {"signals": [{"strength": 3}], "secondary_edges": "none", "conllu": 7}
    document = record.from_record({"text": "Done.", **version, **own})
    assert document.extra == TRIPS["json"](document).extra == own
    with pytest.raises(ValueError, match="`conllu` is needed"):
        record.to_record(replace(rs3.load_document(RS4), extra=own))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"source": [1, 2]}, r"`signals\[0\].source` must be an object"),
        ({"source": {"start": 1, "end": 3}}, "no node of the tree"),
        ({"words": [{"start": 0, "end": 99}]}, r"`signals\[0\].words\[0\]` runs from"),
    ],
)
def test_a_bad_signal_in_a_record_is_named(change, message):
    good = record.to_record(rs3.load_document(RS4))
    with pytest.raises(ValueError, match=message):
        record.from_record(good | {"signals": [good["signals"][0] | change]})
