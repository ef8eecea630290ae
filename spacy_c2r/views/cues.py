"""English words that report, deny, make conditional or give a cause, whatever the parser says.

In other languages hardly anything here matches, so the lack of a cue counts only in English.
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


# No other language has these among its common words, as German has "was" and Dutch "of".
ONLY_ENGLISH = word_set("""
    the and that with this it its you your they their she his from said says were been not which
    there would what who when if because
""")
COMMON = ONLY_ENGLISH | word_set("a an of to in on at by for as is was are be has have had or i we")
# These are hardly ever anything but a verb of speech.
SPEECH = word_set("""
    said says saying told tells telling wrote writes asked replied insisted insists argued argues
    explained explains warned warns announced announces declared declares stated tweeted testified
    acknowledged acknowledges admitted admits conceded concedes claimed asserted asserts contended
    contends remarked recalled recalls whispered shouted exclaimed muttered joked quipped
    complained cautioned stressed emphasised emphasized confirmed predicted reiterated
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
        worry advise cite disclose discover emphasise emphasize learn propose quote recommend
        recognise recognize reiterate request signal stress question remind scream shout chant
        """,
        """
        say tell write written admit admitting think thinks thinking thought know knows knowing
        knew known feel feels felt find finds found hear heard mean means meant shown sure clear
        certain convinced true evidence proof rumour rumours rumor rumors allegation allegations
        according read reads understand understood point pointed points writing
        """,
    )
)
# With these, what is reported is a phrase of the same clause: "He called it a farce."
PHRASE_REPORTING = word_set("""
    denied denies denying described describes describing accused accuses accusing blamed blames
    blaming urged urges urging praised praises praising criticised criticized criticizing
    criticising condemned condemns promised pledged pledging vowed vows vowing threatened demanded
    said says saying announced warned warns admitted acknowledged confirmed claimed claiming
    predicted disputed insisted insisting argued stressed emphasised emphasized reiterated cited
    citing questioned hailed slammed denounced apologised apologized complained expressed
    recommended suggested reported expects believes believe quoted
""")
# These report only with one of their words after them: "dismissed the claims", not "the clerk".
_CLAIMS = word_set("""
    as claim claims allegation allegations accusation accusations charge charges report reports idea
    notion suggestion suggestions criticism argument arguments concerns rumors rumours assertion
""")
REPORTING_BEFORE = dict.fromkeys(_verbs("dismiss reject"), _CLAIMS) | dict.fromkeys(
    ("asked", "asking", "told", "telling", "ordered"), word_set("to for")
)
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
