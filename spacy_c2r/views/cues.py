"""English words that report, deny, make conditional or give a cause, whatever the parser says.

In other languages nothing here matches, and the tree's labels decide alone.
"""


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _verbs(stems: str, irregular: str = "") -> frozenset[str]:
    """The regular forms of each stem, and the others as given."""
    forms = set(irregular.split())
    for stem in stems.split():
        root = stem.removesuffix("e")
        if stem[-1] == "y" and stem[-2] not in "aeiou":
            forms |= {stem, f"{stem[:-1]}ies", f"{stem[:-1]}ied", f"{stem}ing"}
        else:
            ending = "es" if stem.endswith(("s", "sh")) else "s"
            forms |= {stem, stem + ending, f"{root}ed", f"{root}ing"}
    return frozenset(forms)


# These are hardly ever anything but a verb of speech.
SPEECH = word_set("""
    said says saying told tells telling wrote writes asked replied insisted insists argued argues
    explained explains warned warns announced announces declared declares stated tweeted testified
    acknowledged acknowledges admitted admits conceded concedes claimed asserted asserts contended
    contends remarked recalled recalls whispered shouted exclaimed muttered joked quipped
    complained cautioned stressed emphasised emphasized confirmed predicted
""")
DENIAL = _verbs("deny refute dispute reject dismiss disprove contradict disavow", "denial denials")
DOUBT = _verbs("doubt disagree", "doubtful unsure unconvinced sceptical skeptical untrue false")
REPORTING = (
    SPEECH
    | DENIAL
    | DOUBT
    | _verbs(
        """
        acknowledge add agree allege announce answer argue ask assert assume assure believe claim
        comment complain concede conclude confirm contend continue cry declare estimate expect
        explain fear forecast guess hope imagine imply indicate insist maintain mention note
        observe predict pretend promise prove realise realize recall reckon remark remember reply
        report respond reveal show speculate state suggest suppose suspect testify vow warn wonder
        worry
        """,
        """
        say tell write written admit admitting think thinks thinking thought know knows knowing
        knew known feel feels felt find finds found hear heard mean means meant shown sure clear
        certain convinced true evidence proof rumour rumours rumor rumors allegation allegations
        according
        """,
    )
)
# With these, what is reported is a phrase of the same clause: "He called it a farce."
PHRASE_REPORTING = word_set("""
    denied denies described describes accused accuses blamed blames urged urges praised criticised
    criticized condemned promised pledged vowed threatened demanded said says announced warned
    admitted acknowledged confirmed claimed predicted dismissed rejected disputed
""")
NEGATION = word_set("not no never nor neither nobody none nothing cannot hardly scarcely without")
REFUSAL = _verbs("refuse decline")
CONDITION = word_set("""
    if unless provided providing assuming supposing whether until till except whenever otherwise
    only either or depending when once without case long subject pending barring contingent
    conditional
""")
# A clause that opens with one of these completes the clause before it.
COMPLEMENT = word_set("that whether if what why how")
SUBORDINATE = CONDITION | word_set("""
    which who whose whom where so to because since although though while whereas as after before
""")


def is_negation(word: str) -> bool:
    return word in NEGATION or word.endswith("n't")
