from spacy.training import Example


def other_components(nlp, names):
    annotation = {
        "tags": ["A", "B"],
        "heads": [1, 1],
        "deps": ["dep", "ROOT"],
        "entities": ["U-X", "O"],
    }
    example = Example.from_dict(nlp.make_doc("Ships slowed"), annotation)
    for name in names:
        nlp.add_pipe(name).initialize(lambda: [example], nlp=nlp)
