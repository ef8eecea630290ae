import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from langchain_core.documents import Document
from llama_index.core import Document as IndexDocument
from llama_index.core import MockEmbedding, VectorStoreIndex
from llama_index.core.ingestion import IngestionPipeline

from spacy_c2r import chunk
from spacy_c2r.integrations.langchain import DiscourseTextSplitter
from spacy_c2r.integrations.llamaindex import DiscourseNodeParser
from spacy_c2r.pipeline.storage import to_document

SLOWED = "To save fuel, ships slowed."
TEXT = f"# Harbour\n\n## Fuel 🙂\n\n{SLOWED} {SLOWED}\n\n{SLOWED}\n\n## Tides\n\n{SLOWED}\n"


@pytest.fixture(scope="module")
def model(tiny_pipeline):
    return str(tiny_pipeline)


@pytest.mark.parametrize(("size", "overlap", "length"), [(8, 0, None), (16, 1, None), (30, 0, len)])
def test_both_give_the_chunks_of_chunk(model, nlp, size, overlap, length):
    expected = [
        (piece.text, piece.start_char, " > ".join(piece.section))
        for piece in chunk(to_document(nlp(TEXT)), size, length=length, overlap=overlap)
    ]
    assert len(expected) > 2 and expected[-1][2] == "Harbour > Tides"
    splitter = DiscourseTextSplitter(
        size, sentence_overlap=overlap, length_function=length, model=model
    )
    documents = splitter.create_documents([TEXT])
    found = [(d.page_content, d.metadata["start_index"], d.metadata["section"]) for d in documents]
    assert found == expected
    assert splitter.split_text(TEXT) == [d.page_content for d in documents]
    assert all(
        TEXT[d.metadata["start_index"] : d.metadata["end_index"]] == d.page_content
        for d in documents
    )
    parser = DiscourseNodeParser(
        chunk_size=size, sentence_overlap=overlap, tokenizer=length and list, model=model
    )
    nodes = parser([IndexDocument(text=TEXT)])
    assert [(n.text, n.start_char_idx, n.metadata["section"]) for n in nodes] == found
    assert all(TEXT[n.start_char_idx : n.end_char_idx] == n.text for n in nodes)


def test_langchain_documents_keep_their_metadata(model):
    given = [
        Document(TEXT, metadata={"tags": ["sea"], "section": "Business"}),
        Document(" \n"),
        Document(SLOWED, metadata={"page": 2}),
    ]
    first, second, *_, last = DiscourseTextSplitter(8, model=model).transform_documents(given)
    assert first.metadata["record_section"] == given[0].metadata["section"] == "Business"
    first.metadata["tags"].clear()
    assert second.metadata["tags"] == given[0].metadata["tags"] == ["sea"]
    assert last.metadata == {"page": 2, "section": "", "start_index": 0, "end_index": len(SLOWED)}


def test_nodes_keep_their_metadata_and_links_through_an_index(model):
    source = IndexDocument(text=TEXT, metadata={"page": 2, "section": "Business"})
    parser = pickle.loads(pickle.dumps(DiscourseNodeParser(chunk_size=8, model=model)))
    nodes = IngestionPipeline(transformations=[parser]).run(documents=[source, IndexDocument()])
    assert {node.ref_doc_id for node in nodes} == {source.id_}
    assert nodes[1].prev_node.node_id == nodes[0].node_id
    assert nodes[-1].metadata == {
        "page": 2,
        "record_section": "Business",
        "section": "Harbour > Tides",
    }
    index = VectorStoreIndex(nodes, embed_model=MockEmbedding(2), transformations=[parser])
    assert index.as_retriever().retrieve("fuel")[0].metadata["page"] == 2
    bare = DiscourseNodeParser(include_metadata=False, model=model)([source])
    assert bare[0].metadata == {}


def test_a_repeated_text_keeps_its_own_offsets(model):
    text = "Nobody liked the delay. ships slowed.\n\nships slowed."
    parser = DiscourseNodeParser(chunk_size=8, model=model)
    assert parser([IndexDocument(text=text)])[-1].start_char_idx == text.rindex("ships")


def test_threads_can_share_a_splitter(model):
    splitter = DiscourseTextSplitter(8, model=model)
    with ThreadPoolExecutor(4) as pool:
        assert [*pool.map(splitter.split_text, [TEXT] * 8)] == [splitter.split_text(TEXT)] * 8


def test_a_text_that_is_too_long_is_named(model):
    with pytest.raises(ValueError, match="text 1 has 1,000,001 characters"):
        DiscourseTextSplitter(model=model).create_documents([SLOWED, "a" * 1_000_001])


def test_an_overlap_in_tokens_is_not_taken_for_sentences(model):
    with pytest.raises(TypeError, match="chunk_overlap"):
        DiscourseTextSplitter(chunk_overlap=20, model=model)
    with pytest.raises(ValueError, match="chunk_overlap"):
        DiscourseNodeParser(chunk_overlap=20, model=model)


def test_the_libraries_are_imported_only_when_used():
    code = "import sys, spacy_c2r.cli.serve, spacy_c2r.integrations.chunking; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"fastapi", "langchain_core", "llama_index", "spacy"} & {*modules}
