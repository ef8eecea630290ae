"""The workflows of project.yml in miniature, on imitation corpora from a loopback server."""

import functools
import json
import re
import shutil
import tarfile
import threading
import zipfile
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
import spacy
from spacy.cli.debug_data import debug_data

from spacy_c2r.discourse import Tree
from spacy_c2r.formats import Inputs, record, rs3
from spacy_c2r.training import fetching, gum, news_discourse
from tests import tiny
from tests.projects import ROOT, run_project

SHORT = "--training.max_steps 2 --training.eval_frequency 2"


def conllu(document):
    lines, edu_starts = [], {edu.start for edu in document.tree.edus}
    for sentence in document.sentences:
        if document.text[: sentence.start].endswith("\n"):
            lines.append("# newpar")
        words = re.compile(r"\w+|\S").finditer(document.text, sentence.start, sentence.end)
        for number, word in enumerate(words, 1):
            notes = ["Discourse=x"] * (word.start() in edu_starts)
            notes += ["SpaceAfter=No"] * bool(document.text[word.end() : word.end() + 1].strip())
            syntax = "0\troot" if number == 1 else "1\tdep"
            lines.append(f"{number}\t{word[0]}\t_\t_\t_\t_\t{syntax}\t_\t{'|'.join(notes) or '_'}")
        lines.append("")
    return "\n".join(lines)


def write_gum(folder):
    names = [f"GUM_news_{number}" for number in range(6)]
    for part in ("dep", "rst/rstweb"):
        (folder / part).mkdir(parents=True)
    for name, document in zip(names, tiny.corpus(), strict=True):
        (folder / "dep" / f"{name}.conllu").write_text(conllu(document))
        (folder / "rst/rstweb" / f"{name}.rs4").write_text(rs3.dumps(document.tree))
    splits = {"dev": names[4:5], "test": names[5:], "test2": ["GENTLE_poetry_absent"]}
    splits["train"] = [*names[:4], "GUM_reddit_absent"]
    sections = (f"## {s}\n\n" + "".join(f"  * {n}\n" for n in ns) for s, ns in splits.items())
    (folder / "splits.md").write_text("# Splits\n\n" + "\n".join(sections))


def write_news(folder):
    file_labels = {ours: theirs for theirs, ours in news_discourse.LABELS.items()}
    for path in news_discourse.files(folder):
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr("__MACOSX/train 2/._a.txt", b"\xff")
            for document in tiny.corpus(3):
                rows = list(enumerate(document.sentences, 1))
                article = "".join(f"S{n} {document.text[s.start : s.end]}\n" for n, s in rows)
                labels = "".join(
                    f"T{n}\t{file_labels[s.ndp]} 0 2\tS{n}\nE{n}\tx\n" for n, s in rows
                )
                archive.writestr(
                    f"train 2/{document.id}.txt", f"URL x\n\nH Harbour news\n\n{article}"
                )
                archive.writestr(f"train 2/{document.id}.ann", labels + "T9\tSpeech 0 2\tS2\n")


@pytest.fixture(scope="module")
def upstream(tmp_path_factory):
    folder = tmp_path_factory.mktemp("upstream")
    write_gum(folder / "gum")
    write_news(folder)
    with tarfile.open(folder / "gum.tar.gz", "w:gz") as archive:
        archive.add(folder / "gum", "gum-72ce5ac")
    return folder


@pytest.fixture(scope="module")
def address(upstream):
    handler = functools.partial(SimpleHTTPRequestHandler, directory=upstream)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture
def checksum(upstream):
    return fetching.digest(gum.files(upstream / "gum"))


@pytest.fixture
def project(tmp_path, monkeypatch):
    shutil.copy(ROOT / "project.yml", tmp_path)
    shutil.copytree(ROOT / "configs", tmp_path / "configs")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return tmp_path


def shrink_configs(project):
    for config in project.glob("configs/*.cfg"):
        config.write_text(re.sub(r'"steps": \d+', '"steps": 2', config.read_text()))
        config.write_text(re.sub(r"(?m)^(\w*width) = \d+", r"\1 = 16", config.read_text()))


def test_all(project, upstream, address, checksum, tiny_encoder, tiny_pipeline):
    option = "--components.transformer.model"
    encoder = f"{option}.name {tiny_encoder} {option}.layers [1,2]"
    variables = {
        "gum": f"{address}/gum.tar.gz",
        "gum_checksum": checksum,
        "news_discourse": address,
        "news_discourse_checksum": fetching.digest(news_discourse.files(upstream)),
        "accurate_encoder": encoder,
        "overrides": SHORT,
        "teacher": str(tiny_pipeline),
        "adapted": "training/en_c2rnet/adapt/model-last",
    }
    shrink_configs(project)
    # The imitation's dev articles are its training ones, which distilling would leave out.
    joint = f"{encoder} --paths.news_dev null"
    for command in ("fetch", "convert", "adapt", "all"):
        run_project(command, joint_overrides=joint, **variables)
    adapter = Path("training/en_c2rnet/adapt/model-last/transformer/model").read_bytes()
    assert Path("pipelines/en_c2rnet/en_c2rnet/data/transformer/model").read_bytes() == adapter
    converted = list(Inputs("corpus/gum/train.jsonl"))
    assert [(d.text, d.tree) for d in converted] == [(d.text, d.tree) for d in tiny.corpus(4)]
    assert len(list(project.glob("cache/spacy_c2r/vectors/*"))) == 2
    for name in ("en_c2rnet", "en_c2rnet_fast"):
        nlp = spacy.load(f"pipelines/{name}/{name}/data")
        assert nlp.pipe_names[:4] == ["transformer", "edu_segmenter", "ndp_profiler", "rst_parser"]
        assert nlp(tiny.TEXT)[:].as_doc(copy_user_data=True)._.rst.root.text == tiny.TEXT
        assert "end_to_end" in json.loads(Path(f"metrics/{name}/gum-dev.json").read_text())
        assert "content_types" in json.loads(
            Path(f"metrics/{name}/news_discourse-dev.json").read_text()
        )


def test_the_multilingual_pipeline_is_trained_and_packaged(project):
    for name in ("gum", "news_discourse", "rrg", "gcdt", "potsdam"):
        documents = (
            map(tiny.without_relations, tiny.corpus()) if name == "potsdam" else tiny.corpus()
        )
        records = "".join(map(record.dumps, documents))
        (folder := project / "corpus" / name).mkdir(parents=True)
        for split in ("train", "dev"):
            (folder / f"{split}.jsonl").write_text(records)
    shrink_configs(project)
    option, encoder = "--components.transformer.model", tiny.save_encoder(project / "bert", "bert")
    settings = f"{option}.name {encoder} {option}.layers [1,2] {option}.window 64"
    for command in ("train-xx", "package-xx"):
        run_project(command, joint_overrides=f"{settings} {option}.context 8 --joint.n_layers 1")
    nlp = spacy.load("pipelines/xx_c2rnet/xx_c2rnet/data")
    assert nlp(tiny.TEXT)._.rst.root.text == tiny.TEXT
    assert [token.text for token in nlp.make_doc("渡轮晚点。")] == [*"渡轮晚点。"]
    scores = json.loads(Path("metrics/xx_c2rnet/potsdam-dev.json").read_text())
    assert "unlabelled" in scores["end_to_end"]


@pytest.mark.parametrize("name", ["segmenter", "profiler", "c2rnet"])
def test_debug_data_reads_each_stages_config(project, tiny_encoder, tiny_pipeline, capsys, name):
    Path("data.jsonl").write_text("".join(map(record.dumps, tiny.corpus(100))))
    overrides = {
        "components.transformer.model.name": str(tiny_encoder),
        "components.transformer.model.layers": [1, 2],
        **dict.fromkeys(["paths.train", "paths.dev"], "data.jsonl"),
    }
    if name == "c2rnet":
        overrides |= dict.fromkeys(["paths.segmenter", "paths.profiler"], str(tiny_pipeline))
    debug_data(Path(f"configs/{name}.cfg"), config_overrides=overrides, silent=False)
    assert "100 training docs" in capsys.readouterr().out


def write_treebank(folder):
    folder.mkdir()
    for document in tiny.corpus(5):
        # A loose title, as many treebanks have.
        branches = [branch.shifted(1) for branch in document.tree.branches]
        tree = Tree.from_texts(["Harbour news", *document.tree.edu_texts], branches)
        (folder / f"{document.id}.rs3").write_text(rs3.dumps(tree))


@pytest.mark.parametrize(("start", "content"), [(False, True), (True, True), (True, False)])
def test_own_treebank(project, tiny_encoder, tiny_pipeline, start, content):
    write_treebank(project / "treebank")
    name, start_from = ("en_own", str(tiny_pipeline)) if start else ("de_own", "none")
    variables = {"encoder": str(tiny_encoder), "start_from": start_from, "content": content}
    run_project("treebank", name=name, overrides=SHORT, adapt_epochs=int(not start), **variables)
    nlp = spacy.load(f"packages/{name}/{name}/data")
    assert (nlp.lang, "ndp_profiler" in nlp.pipe_names) == (name[:2], start and content)
    assert bool(nlp.get_pipe("transformer").model.attrs["encoder"].learned) != start
    assert "NS:elaboration-additional" in nlp.get_pipe("rst_parser").labels
    assert nlp(tiny.TEXT)._.rst.root.text == tiny.TEXT


def test_every_bad_treebank_file_is_named(project, capsys):
    write_treebank(project / "treebank")
    for name in ("d1.rs3", "d3.rs3"):
        (project / "treebank" / name).write_text("<rst><body>")
    with pytest.raises(SystemExit):
        run_project("treebank")
    assert re.findall(r"d\d\.rs3", capsys.readouterr().err) == ["d1.rs3", "d3.rs3"]


def test_the_parsers_stage_names_a_missing_one(project):
    with pytest.raises(FileNotFoundError, match="spacy project run segmenter"):
        spacy.cli.train.train("configs/c2rnet.cfg")


@pytest.mark.parametrize("source", ["gum", "gum.tar.gz"])
def test_a_local_copy_mends_damaged_assets(tmp_path, upstream, checksum, source):
    for _ in range(2):
        fetching.fetch_gum(str(upstream / source), tmp_path / "gum", checksum)
        assert fetching.digest(gum.files(tmp_path / "gum")) == checksum
        (tmp_path / "gum/dep/GUM_news_0.conllu").write_text("")


def test_a_failed_fetch_stops_and_leaves_the_assets(tmp_path, address, checksum):
    fetching.fetch_gum(f"{address}/gum.tar.gz", tmp_path / "gum", checksum)
    with pytest.raises(ValueError, match="not the expected release"):
        fetching.fetch_gum(f"{address}/gum.tar.gz", tmp_path / "gum", "0" * 64)
    with pytest.raises(OSError, match=r"404.*--vars\.gum PATH"):
        fetching.fetch_gum(f"{address}/absent.tar.gz", tmp_path / "gum", "0" * 64)
    assert [path.name for path in tmp_path.iterdir()] == ["gum"]
    assert fetching.digest(gum.files(tmp_path / "gum")) == checksum


def test_an_interrupted_download_says_so(tmp_path, address, monkeypatch):
    def cut_short(handler, source, output):
        output.write(source.read(10))

    monkeypatch.setattr(SimpleHTTPRequestHandler, "copyfile", cut_short)
    with pytest.raises(OSError, match=r"cannot fetch.*IncompleteRead"):
        fetching.fetch_news_discourse(address, tmp_path / "news_discourse", "0" * 64)
    assert not list(tmp_path.iterdir())
