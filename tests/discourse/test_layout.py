import textwrap

import pytest

from spacy_c2r.discourse.blocks import find_blocks

PARAGRAPHS = [
    "Harbour news",
    "The tide turned before the boats came in, and the crews waited on the quay until the light "
    "had gone. Nobody on the quay could say when the next cargo would be ready to leave the port.",
    "What to bring:",
    "- a coat that keeps out the wind, since the ferry has no cabin and the crossing is a long one",
    "- some bread",
    "Tickets are sold on board.",
]


def openings(text):
    return [text[block.start :].split()[:2] for block in find_blocks(text)]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("between", ["\n", "\n\n", "\n \n\n"])
@pytest.mark.parametrize("width", [50, 72, 1000])
def test_every_layout_has_the_same_paragraphs(line_end, between, width):
    text = between.join(textwrap.fill(paragraph, width) for paragraph in PARAGRAPHS)
    assert openings(text.replace("\n", line_end)) == [p.split()[:2] for p in PARAGRAPHS]


@pytest.mark.parametrize(
    "marked",
    [
        "Profit rose 4%\nto $2.1 million,\nthe firm said.",
        "She opened the door and saw\nthat the room\nwas empty.",
        "The letter was sent to the\nMinistry of Transport.",
        "Most of the crew had been at sea for weeks, and few\n\n\f\nwanted to sail again.",
        "The council agreed that the old bridge over the\n\nTame should go.",
        "The report notes that prices in the towns rose much\n\n14\n\nfaster than wages.",
        "The Long Way Home from the Northern Isles\n\n¦by a deckhand",
        "Write to the harbour office at this address\n\n¦www.example.org",
        "Bring these:\n¦→ a torch\n¦→ spare socks",
        "Agenda\n¦·budget\n¦·new members",
        "To do:\n¦o\tcall the plumber\n¦o\tpay the rent",
        "Duties:\n¦\uf0a7 open the shop\n¦\uf0a7 count the till",
        "3.4.1 The buyer inspects the goods\n¦3.4.2 The seller bears the cost",
        "does anybody know when the library opens on saturdays\n¦at ten but check first\n¦thanks",
        "Are you around\n¦need a hand with the boat\n¦no rush",
        "Here is what you will need for a week on the islands in the spring\n¦- tent\n¦- stove",
        "Anyone seen my keys\n¦i left them here",
        "Water Quality\n¦pH fell in every lake that was sampled.",
        "# Notes\n\n¦The tide turned.\nThe boats came in.\n\n¦Nobody waited.",
    ],
)
def test_paragraphs_start_at_the_marks(marked):
    text, parts = marked.replace("¦", ""), marked.split("¦")
    assert [text[b.start : b.end] for b in find_blocks(text)] == [part.strip() for part in parts]


def test_wrapped_text_in_lower_case_is_one_paragraph():
    assert len(find_blocks(textwrap.fill(PARAGRAPHS[1].lower().replace(".", " ") * 2, 60))) == 1


UNSPACED = [
    "港口新闻",
    "渡轮今天晚点了两个小时，因为海上起了很大的风暴。乘客们只好在码头等候，直到天黑才上船。" * 2,
    "一、带上外套",
    "二、带些面包",
    "船上出售车票。",
]


@pytest.mark.parametrize("between", ["\n", "\n\n", "\r\n\u3000\u3000"])
@pytest.mark.parametrize("width", [10, 18, 25, 36, 1000])
def test_unspaced_text_has_the_same_paragraphs_in_every_layout(between, width):
    text = between.join(textwrap.fill(paragraph, width) for paragraph in UNSPACED)
    assert [text[b.start : b.end].replace("\n", "") for b in find_blocks(text)] == UNSPACED


@pytest.mark.parametrize(
    "lines",
    [
        ["تأخر العبارة بسبب العاصفة اليوم", "تأخرت العبارة ساعتين لأن العاصفة هبت على الميناء."],
        ["폭풍으로 여객선 지연", "폭풍 때문에 배가 늦었다."],
        ["नाव देर से आई।", "लोग घाट पर बैठे रहे।"],
        ["Reederei kündigt für den Sommer mehr Fahrten an", "Die Fähre fährt öfter."],
    ],
)  # fmt: skip
def test_lines_in_other_languages_stay_apart(lines):
    text = "\n".join(lines)
    assert [text[b.start : b.end] for b in find_blocks(text)] == lines


def test_lines_cut_by_a_count_of_characters_may_be_narrow():
    text = UNSPACED[1] + "船名是Northern Light of the Isles，明天再开。"
    assert len(find_blocks("\n".join(text[i : i + 20] for i in range(0, len(text), 20)))) == 1
