"""A few files in the layout of RST-DT and with its quirks. The text is our own."""

MAIN = "data/RSTtrees-WSJ-main-1.0"
DIS = """\
( Root (span 1 6)
  ( Nucleus (span 1 2) (rel2par span)
    ( Satellite (leaf 1) (rel2par attribution) (text _!The crew said_!) )
    ( Nucleus (leaf 2) (rel2par span) (text _!that 1) the port is shut._!) )
  )//TT_ERR
  ( Satellite (span 3 6) (rel2par elaboration-additional-e)
    ( Nucleus (span 3 5) (rel2par span)
      ( Nucleus (leaf 3) (rel2par List) (text _!"Prices will rise,_!) )
      ( Nucleus (leaf 4) (rel2par List) (text _!cargo will wait_!) )
      ( Nucleus (leaf 5) (rel2par List) (text _!and crews will rest."<P>_!) )
    )
    ( Satellite (leaf 6) (rel2par consequence-s) (text _!Nobody liked the delay._!) )
  )
)
"""
# It differs a little from the tree's text, and lacks the break that `<P>` gives.
RAW = """\
The crew said that 1) the old port is shut.

``Prices will rise, cargo will wait and crews will rest.''
Nobody liked the de lay.
"""


def write_rst_dt(folder):
    """The corpus's folder, and a dev list."""
    files = {"TRAINING/file1": RAW.replace("\n\n", "\n")}
    files["TRAINING/file1.dis"] = DIS.replace("<P>", "")
    for name in ("TRAINING/wsj_0001", "TRAINING/wsj_0002", "TEST/wsj_0003"):
        files |= {f"{name}.out": RAW, f"{name}.out.dis": DIS}
    for name, content in files.items():
        (path := folder / MAIN / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content)
    (dev_list := folder / "dev.txt").write_text("wsj_0002\n")
    return folder, dev_list
