"""In a process of its own, so that a hang fails the test and the start method does not leak."""

import multiprocessing
import os
import subprocess
import sys

SCRIPT = """
import multiprocessing, sys
import spacy, torch

@spacy.Language.component("count_threads")
def count_threads(doc):
    torch.ones(1_000_000).exp().sum()  # Large enough to start OpenMP's threads.
    doc.user_data["threads"] = torch.get_num_threads()
    return doc

if __name__ == "__main__":
    torch.set_num_threads(2)
    nlp = spacy.load(sys.argv[1])
    nlp.add_pipe("count_threads")
    texts = ["To save fuel, ships slowed.", "", "If it snows, the pass will close."] * 2
    expected = [doc._.rst for doc in nlp.pipe(texts)]
    for method in sys.argv[2:]:
        multiprocessing.set_start_method(method, force=True)
        docs = list(nlp.pipe(texts, n_process=2, batch_size=2))
        assert [doc._.rst for doc in docs] == expected, method
        assert {doc.user_data["threads"] for doc in docs} == {1}, method
    assert torch.get_num_threads() == 2
"""


def test_n_process_works_after_the_parent_has_parsed(tiny_pipeline, tmp_path):
    (script := tmp_path / "script.py").write_text(SCRIPT)
    methods = {"fork", "spawn"} & set(multiprocessing.get_all_start_methods())
    # Idle threads would otherwise spin, which is slow on a busy machine.
    threads = {"OMP_NUM_THREADS": "2", "OMP_WAIT_POLICY": "passive"}
    command = [sys.executable, script, tiny_pipeline, *sorted(methods)]
    subprocess.run(command, env=os.environ | threads, check=True, timeout=600)
