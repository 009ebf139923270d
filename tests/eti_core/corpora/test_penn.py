import pytest

from eti_core.corpora.penn import read_bracketed, read_leaves
from eti_core.errors import EtiError

TREE = """( (S (NP-SBJ-1 (-NONE- *) (NML (NN T cell)) (-LRB- -LRB-) (NNS lines))
  (VP=2 (VBD grew)) (. .)) )
"""


def test_leaves_know_their_parent_without_traces_or_function_tags(tmp_path):
    (tmp_path / "a.tree").write_text(TREE * 2)
    expected = [
        ("T cell", "NN", "NML", True),
        ("-LRB-", "-LRB-", "NP", False),
        ("lines", "NNS", "NP", False),
        ("grew", "VBD", "VP", True),
        (".", ".", "S", False),
    ]
    assert read_leaves(tmp_path / "a.tree") == expected * 2


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (TREE[:-3], "not closed"),
        (TREE + ")", r"unexpected '\)' on line 3"),
        ("Cells grew.", "unexpected 'C'"),
    ],
)
def test_broken_trees_are_refused(tmp_path, text, message):
    (tmp_path / "a.tree").write_text(text)
    with pytest.raises(EtiError, match=message):
        read_leaves(tmp_path / "a.tree")


def test_trees_must_match_the_conllu_beside_them(tmp_path):
    with pytest.raises(EtiError, match=r"no \.conllu"):
        read_bracketed(tmp_path)
    (tmp_path / "a.conllu").write_text("1\tResults\tresult\tNOUN\tNNS\t_\t0\troot\t_\t_\n")
    with pytest.raises(EtiError, match=r"a\.tree is missing"):
        read_bracketed(tmp_path)
    (tmp_path / "a.tree").write_text(TREE)
    with pytest.raises(EtiError, match=r"has 5 words, and its \.conllu file has 1"):
        read_bracketed(tmp_path)
