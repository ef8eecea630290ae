"""Add discourse parsing to a pipeline that you already have: python examples/add_to_pipeline.py"""

import sys
from typing import cast

import spacy
from spacy.pipeline import EntityRuler

import spacy_c2r


def main(model: str = "en_c2rnet_fast") -> None:
    # This stands for your own pipeline, such as spacy.load("en_core_web_sm").
    nlp = spacy.blank("en")
    ruler = cast(EntityRuler, nlp.add_pipe("entity_ruler"))
    ruler.add_patterns([{"label": "ORG", "pattern": "Northern Ferries"}])

    spacy_c2r.add_to(nlp, model)

    doc = nlp("To save fuel, Northern Ferries slowed its ships.")
    for node in spacy_c2r.find(doc, "purpose"):
        roles = {child.role: child.span for child in node.children}
        print(f"who: {roles['N'].ents[0]}; why: {roles['S']}")


if __name__ == "__main__":
    main(*sys.argv[1:])
