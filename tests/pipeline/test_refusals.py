"""An English pipeline, given text in other scripts."""

import json
import warnings

import pytest
import spacy
from spacy.tokens import Doc
from spacy.training import Example
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, trainers

from spacy_c2r import chunk, summarize
from spacy_c2r.cli import main
from spacy_c2r.discourse import Document
from spacy_c2r.encoder.alphabet import Alphabet
from spacy_c2r.integrations.chunking import chunk_texts
from spacy_c2r.pipeline.legibility import foreign_script
from spacy_c2r.pipeline.parsing import find_refusal
from spacy_c2r.pipeline.storage import to_doc

from .. import tiny
from ..trees import sn

RUSSIAN = "Паром опоздал, потому что начался шторм. Пассажиры ждали на причале."
CHINESE = "渡轮晚点了，因为海上起了风暴。乘客们在码头等候。"


@pytest.mark.parametrize(
    "text",
    [
        RUSSIAN,
        CHINESE,
        "Она не знала, что там.",  # T5 has most of these letters, and none of the words.
        "你好。",
        "我们用 Python 和 PyTorch 训练模型，然后部署到 Kubernetes 集群。",
        "Το πλοίο άργησε επειδή ξέσπασε καταιγίδα.",
        "تأخرت العبارة لأن العاصفة هبت.",
        "המעבורת איחרה כי התחילה סערה.",
        "नाव देर से आई क्योंकि तूफ़ान आ गया था।",
        "เรือมาช้าเพราะมีพายุ",
        "폭풍 때문에 배가 늦게 도착했다.",
        "嵐が来たので、フェリーは遅れた。",
        "Chiếc phà đến muộn vì trời nổi bão. Hành khách phải đợi ở bến rất lâu.",
    ],
)
def test_other_scripts_are_refused(shipped, text):
    assert "xx_c2rnet" in str(find_refusal(shipped, text))


@pytest.mark.parametrize(
    "text",
    [
        f"The sign said: {RUSSIAN.split('.')[0]}.",
        "She wrote 渡轮晚点了，因为海上起了风暴。 Then she left.",
        f"{tiny.TEXT} {RUSSIAN} {tiny.TEXT}",
        "Visit 北京 or Москва.",
        "🎉🎉🎉 👍 ¯\\_(ツ)_/¯ ಠ_ಠ",
        "Let α + β = γ, where Δx ≤ ε and σ²=αβγ/λμ.",
        "𝐓𝐡𝐢𝐬 𝐢𝐬 𝐛𝐨𝐥𝐝, and ｔｈｉｓ ｉｓ ｗｉｄｅ.",
        'Run this:\n\n```\nprint("你好")\nname = "мир"\n```',
        "Nguyễn Văn Đức met Lech Wałęsa in Łódź.",
        "Erdoğan visits Şanlıurfa",
        "Nguyễn Phú Trọng met Phạm Minh Chính.",
        "Die Fähre kam später, weil ein Sturm über die Küste zog.",
    ],
)
def test_a_little_that_is_foreign_changes_nothing(shipped, text):
    assert find_refusal(shipped, text) is None


def test_in_python_a_doc_gets_a_warning_and_no_tree(nlp):
    with pytest.warns(UserWarning, match="xx_c2rnet") as caught:
        before, refused, after = nlp.pipe([tiny.TEXT, RUSSIAN, tiny.TEXT])
    assert len(caught) == 1
    assert refused._.rst is None and refused._.edus == [] and len(list(refused.sents)) == 2
    assert before._.rst == after._.rst == nlp(tiny.TEXT)._.rst


def test_the_splitters_cut_a_refused_text_between_sentences(tiny_pipeline):
    with pytest.warns(UserWarning, match="xx_c2rnet"):
        [found] = chunk_texts([RUSSIAN], str(tiny_pipeline), None, 10, None, 0)
    assert [piece.text[-1] for piece in found] == [".", "."]


def test_a_refused_doc_is_chunked_too_and_other_views_name_the_cause(nlp):
    with pytest.warns(UserWarning, match="xx_c2rnet"):
        doc = nlp(RUSSIAN)
    sentences = [sentence.text for sentence in doc.sents]
    # `n_process` hands Docs over as bytes.
    for one in (doc, Doc(nlp.vocab).from_bytes(doc.to_bytes())):
        assert [span.text for span in chunk(one, 10)] == sentences
    with pytest.raises(ValueError, match=r"cannot read most of the text \(Cyrillic"):
        summarize(doc)


def test_the_command_fails_that_document_alone(tiny_pipeline, tmp_path, capsys):
    texts = {"a": tiny.TEXT, "b": CHINESE, "c": tiny.TEXT}
    source, target = tmp_path / "in.jsonl", tmp_path / "out.jsonl"
    source.write_text("".join(json.dumps({"id": k, "text": v}) + "\n" for k, v in texts.items()))
    with warnings.catch_warnings(action="error", category=UserWarning):
        status = main(
            ["parse", str(source), "--model", str(tiny_pipeline), "--output", str(target)]
        )
    records = [json.loads(line) for line in target.read_text("utf-8").splitlines()]
    assert status == 1 and "xx_c2rnet" in capsys.readouterr().err
    assert ["xx_c2rnet" in record.get("error", "") for record in records] == [False, True, False]


@pytest.mark.parametrize("in_bytes", [False, True])
def test_an_encoder_for_another_language_reads_it(in_bytes):
    tokenizer = Tokenizer(models.BPE())
    if in_bytes:
        tokenizer.pre_tokenizer, tokenizer.decoder = (
            pre_tokenizers.ByteLevel(),
            decoders.ByteLevel(),
        )
    tokenizer.train_from_iterator([RUSSIAN], trainers.BpeTrainer(show_progress=False))
    assert foreign_script(RUSSIAN, Alphabet(tokenizer)) is None
    assert foreign_script(CHINESE, Alphabet(tokenizer)) == "Han"


def test_a_pipeline_accepts_the_script_that_it_was_trained_on(nlp, tmp_path):
    gold = Document(sn("purpose-goal", "Чтобы сберечь топливо,", "суда замедлили ход."))
    nlp.update([Example(nlp.make_doc(gold.text), to_doc(nlp, gold))], sgd=nlp.resume_training())
    for head in ("edu_segmenter", "rst_parser"):
        assert nlp.get_pipe(head).cfg["foreign_scripts"] == ["Cyrillic"]
    nlp.to_disk(tmp_path)
    trained = spacy.load(tmp_path)
    assert trained(RUSSIAN)._.rst.edus and find_refusal(trained, CHINESE)
