import gc
import shutil
import weakref

import pytest
from hypothesis import given
from hypothesis import strategies as st

from eti_core.bundle import Bundle
from eti_core.documents import Document, Section
from eti_core.names.tagger import spelling
from eti_core.parser import Parser
from eti_core.syntax.passages import split_passages

PIECES = [
    "VEGF",
    "binds",
    "cells",
    "mice",
    ".",
    "(",
    ")",
    "-",
    "/",
    "?",
    '"',
    "𝛼",
    "é",
    "5mg",
    "don't",
    "...",
]
SPACES = [" ", "  ", "\n", "\r\n", "\t", "\u00a0", "\u2009", "\u200b", "\x00", "\x1c", "\u0085"]
texts = st.lists(st.sampled_from(PIECES + SPACES) | st.text(max_size=3), max_size=40).map("".join)


@given(st.lists(texts, max_size=3))
def test_any_text_is_covered_by_tokens_that_form_one_tree_a_sentence(shipped_parser, texts):
    parses = shipped_parser.parse([Document(number, text) for number, text in enumerate(texts)])
    tokens = [""] * len(texts)
    for sentence in parses.sentences.to_pylist():
        text, heads = texts[sentence["pmid"]], sentence["heads"]
        assert text[sentence["start_char"] : sentence["end_char"]] == sentence["text"]
        assert "\n" not in sentence["text"]
        spans = zip(sentence["token_starts"], sentence["token_ends"], strict=True)
        tokens[sentence["pmid"]] += "".join(text[start:end] for start, end in spans)
        assert heads.count(-1) == 1
        assert all(-1 <= head < len(heads) for head in heads)
    assert tokens == ["".join(text.split()) for text in texts]
    for entity in parses.entities.to_pylist():
        assert texts[entity["pmid"]][entity["start_char"] : entity["end_char"]] == entity["text"]


def test_a_plain_sentence(shipped_parser):
    [sentence] = shipped_parser.parse([Document(7, "The antibodies inhibited growth.")]).sentences.to_pylist()
    assert sentence["lemmas"] == ["the", "antibody", "inhibit", "growth", "."]
    assert sentence["tags"] == ["DT", "NNS", "VBD", "NN", "."]
    assert sentence["heads"] == [1, 2, -1, 2, 2]
    assert sentence["dependencies"] == ["det", "nsubj", "ROOT", "dobj", "punct"]


def test_sentences_stay_within_their_sections(shipped_parser):
    text = "A title\nWe treated mice Tumours shrank. They died."
    sections = Section(0, 7, None, "TITLE"), Section(8, 23, "Design", "METHODS"), Section(24, 50, "Findings")
    sentences = shipped_parser.parse([Document(1, text, sections)]).sentences
    assert [
        tuple(row.values()) for row in sentences.select(["text", "section", "section_category"]).to_pylist()
    ] == [
        ("A title", None, "TITLE"),
        ("We treated mice", "Design", "METHODS"),
        ("Tumours shrank.", "Findings", None),
        ("They died.", "Findings", None),
    ]


def test_an_abbreviation_is_resolved_throughout_its_own_document_only(shipped_parser):
    defining = "VEGF induces angiogenesis\nWe injected vascular endothelial growth factor (VEGF) into mice."
    entities = shipped_parser.parse(
        [Document(2, "VEGF induces angiogenesis."), Document(1, defining)]
    ).entities
    assert [(row["pmid"], row["text"], row["type"], row["long_form"]) for row in entities.to_pylist()] == [
        (1, "VEGF", "Gene_or_gene_product", "vascular endothelial growth factor"),
        (1, "vascular endothelial growth factor", "Gene_or_gene_product", None),
        (1, "VEGF", "Gene_or_gene_product", "vascular endothelial growth factor"),
        (1, "mice", "Organism", None),
        (2, "VEGF", "Gene_or_gene_product", None),
    ]


def test_a_document_parses_alike_in_any_company(shipped_parser, monkeypatch):
    monkeypatch.setattr("eti_core.documents.CHARS_PER_BATCH", 2000)
    document = Document(
        5, "Loss of p53 promotes the survival of endothelial cells. It also blocks apoptosis."
    )
    others = [Document(n, "Rats received aspirin. " * (n % 4)) for n in range(150) if n != 5]
    alone, among = shipped_parser.parse([document]), shipped_parser.parse([*others, document]).select([5])
    assert (alone.sentences, alone.entities) == (among.sentences, among.entities)


def test_sentences_are_numbered_on_across_portions_of_passages(shipped_parser, monkeypatch):
    monkeypatch.setattr("eti_core.syntax.model.PASSAGES_PER_PORTION", 2)
    sentences = shipped_parser.parse([Document(4, "Mice\nRats\nDogs"), Document(9, "Cats\nPigs")]).sentences
    assert sentences["text"].to_pylist() == ["Mice", "Rats", "Dogs", "Cats", "Pigs"]
    assert sentences["sentence_id"].to_pylist() == [0, 1, 2, 0, 1]


@pytest.mark.parametrize("limit", ["MAX_STRINGS", "MAX_LONG_TOKEN_CHARS"])
def test_spacy_forgets_strings_past_a_limit_even_once_the_bundle_is_gone(tmp_path, monkeypatch, limit):
    parser, documents = Parser.load(Bundle.for_training(tmp_path / "copy")), [Document(1, "Cells grew.")]
    shutil.rmtree(tmp_path / "copy")
    before = parser.parse(documents).sentences
    parser.parse([Document(1, f"Xq17zzkinase {'ACGT' * 20}")])
    assert "Xq17zzkinase" in parser.syntax.nlp.vocab.strings
    monkeypatch.setattr(f"eti_core.syntax.model.{limit}", 0)
    old = weakref.ref(parser.syntax.nlp)
    gc.freeze()
    try:
        assert parser.parse(documents).sentences == before
        assert old() is None and gc.get_freeze_count()
    finally:
        gc.unfreeze()
    assert "Xq17zzkinase" not in parser.syntax.nlp.vocab.strings


@pytest.mark.parametrize(
    "sentences",
    [
        ["Ten samples were confirmed as B. abortus by PCR."],
        ["The cells lacked cyclin E.", "They did not divide."],
        ["VEGF induces angiogenesis.[1]", "It binds KDR.[2,3]", "The cells died."],
        ["The mice died (see Fig. 2).", "The rats survived."],
    ],
)
def test_sentence_ends(shipped_parser, sentences):
    assert shipped_parser.parse([Document(1, " ".join(sentences))]).sentences["text"].to_pylist() == sentences


@pytest.mark.parametrize("text", ["-" * 25_000, "x" * 25_000, "1 " * 12_500, "Cells grew. " * 2_000])
def test_spacy_never_gets_an_endless_passage_or_run_of_symbols(text):
    passages = [passage.text for passage in split_passages(Document(1, text))]
    assert "".join(passages).replace(" ", "") == text.replace(" ", "")
    assert all(len(passage) < 10_300 and "-" * 41 not in passage for passage in passages)
    assert all(passage[-1] == text.strip()[-1] for passage in passages)


def test_the_tagger_does_not_remember_long_words(shipped_parser):
    spelling.cache_clear()
    shipped_parser.parse([Document(1, f"Cells {'ACGT' * 500}")])
    assert spelling.cache_info().currsize == 1
