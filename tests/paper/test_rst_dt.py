import pytest

from spacy_c2r.training import rst_dt
from tests.paper.imitation import MAIN, write_rst_dt


@pytest.fixture
def corpus(tmp_path):
    return write_rst_dt(tmp_path)


def read(corpus):
    return dict(rst_dt.read_splits(*corpus))


def paragraph_openings(document):
    return [document.text[start:].split()[0] for start, *_ in document.blocks]


@pytest.mark.parametrize("inside", [".", "data", MAIN])
def test_the_dev_list_is_held_out_of_training(corpus, inside):
    folder, dev_list = corpus
    splits = read((folder / inside, dev_list))
    assert {split: [d.id for d in documents] for split, documents in splits.items()} == {
        "train": ["file1", "wsj_0001"],
        "dev": ["wsj_0002"],
        "test": ["wsj_0003"],
    }


def test_trees_are_binary_with_classes_for_labels(corpus):
    [document] = read(corpus)["test"]
    assert [tuple(branch)[:5] for branch in document.tree.branches] == [
        (0, 6, (2,), "NS", "elaboration"),
        (0, 2, (1,), "SN", "attribution"),
        (2, 6, (5,), "NS", "cause"),
        (2, 5, (3,), "NN", "joint"),
        (3, 5, (4,), "NN", "joint"),
    ]
    assert document.tree.edu_texts[1] == "that 1) the port is shut."


def test_paragraphs_come_from_the_raw_text_and_from_marks(corpus):
    unmarked, marked = read(corpus)["train"]
    assert paragraph_openings(unmarked) == ["The"]
    assert paragraph_openings(marked) == ["The", '"Prices', "Nobody"]
    assert [marked.text[s.start : s.end].split()[-1] for s in marked.sentences] == [
        "shut.",
        'rest."',
        "delay.",
    ]


def test_the_raw_text_is_optional(corpus):
    (corpus[0] / MAIN / "TEST" / "wsj_0003.out").unlink()
    assert paragraph_openings(read(corpus)["test"][0]) == ["The", "Nobody"]


@pytest.mark.parametrize(
    ("label", "expected"),
    [
        ("elaboration-object-attribute-e", "elaboration"),
        ("consequence-n-e", "cause"),
        ("Same-Unit", "same-unit"),
        ("TextualOrganization", "textual-organization"),
        ("comment-e", "evaluation"),
        ("Comment-Topic", "topic-comment"),
        ("problem-solution-s", "topic-comment"),
        ("means", "manner-means"),
    ],
)
def test_a_label_is_matched_whole_without_its_suffixes(label, expected):
    assert rst_dt.relation_class(label) == expected


@pytest.mark.parametrize(
    ("file", "content", "problem"),
    [
        ("dev.txt", "wsj_0003", "not in TRAINING: wsj_0003"),
        ("dev.txt", "", "must name some"),
        (f"{MAIN}/TEST/wsj_0003.out", "Another story.", "wsj_0003.out.dis: its text is not"),
        (f"{MAIN}/TEST/wsj_0003.out.dis", "( Root (span 1 2)", "wsj_0003.out.dis: line 1"),
        (f"{MAIN}/TRAINING/file1.dis", "(rel2par gossip)", "file1.dis: the relation 'gossip'"),
    ],
)
def test_a_bad_file_is_named(corpus, file, content, problem):
    (corpus[0] / file).write_text(content)
    with pytest.raises(ValueError, match=problem):
        read(corpus)


def test_another_folder_is_refused(corpus):
    with pytest.raises(ValueError, match="is not RST-DT"):
        read((corpus[0] / "elsewhere", corpus[1]))
