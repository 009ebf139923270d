import pytest

from eti_core.names.corrections import with_pathogens, with_silenced, without_affixes
from eti_core.names.entities import with_molecules
from eti_core.names.grounding.model import Link
from eti_core.names.hints import Reading
from eti_core.names.mentions import mention_table
from eti_core.names.terms import with_terms
from eti_core.tables import rows_of
from eti_core.vocabulary.model import Affix, Vocabulary
from tests.eti_core.names.marked import listed
from tests.vocabularies import tiny_vocabulary


class Dictionary:
    """Grounds by a mention's text."""

    def __init__(self, links):
        self.links = links

    def ground(self, texts):
        return [[self.links.get(text.text[m.start : m.end], []) for m in text.mentions] for text in texts]


@pytest.mark.parametrize(
    ("mentions", "entities", "expected"),
    [
        ("[tau|Gene] rose", "tau rose", [("tau", "Protein")]),
        ("[tau|Gene] protein", "[tau protein|Protein]", [("tau protein", "Protein")]),
        ("[Bax|Gene]/[Bak|Gene]", "[Bax/Bak|Protein]", [("Bax", "Protein"), ("Bak", "Protein")]),
        ("[EGF receptor|Gene]", "[EGF|Protein] [receptor|Protein]", [("EGF receptor", "Protein")]),
        ("[zotinib|Chemical]", "[zotinib|Cell]", [("zotinib", "Simple_chemical")]),
        ("[CD4|Gene] T cells", "[CD4 T cells|Cell]", [("CD4", "Protein"), ("CD4 T cells", "Cell")]),
        ("[asthma|Disease] and [Bax|Gene]", "asthma and [Bax|Protein]", [("Bax", "Protein")]),
    ],
)
def test_every_gene_and_chemical_has_an_entity_of_its_own(marked, mentions, entities, expected):
    text = marked(mentions)
    found = with_molecules(text.read(entities), text.names, ["Cell", "Protein", "Simple_chemical"])
    words = text.parses.words.tolist()
    assert [(" ".join(words[first:end]), type) for first, end, type in listed(found)] == expected


def test_a_mention_names_an_entity_only_if_it_is_that_thing(marked):
    text = marked(
        "In [breast cancer|Disease] cells and [HeLa|CellLine] cells of [mice|Species], [tau|Gene] protein"
    )
    entities = text.read(
        "In [breast cancer cells|Cell] and [HeLa cells|Cell] of [mice|Organism], [tau protein|Protein]"
    )
    table = mention_table(text.parses, text.texts, text.names, entities)
    assert table["entity_id"].to_pylist() == [None, 1, 2, 3]


def test_a_list_gives_a_row_for_each_concept_and_a_variant_is_named_for_its_gene(marked):
    text = marked(
        "[BRAF|Gene] [V600E|Variant] causes [breast and ovarian cancer|Disease|0.8] or [zotosis|Disease]."
    )
    links = {
        "BRAF": [Link("HGNC:1097", "BRAF", 1.0, "Gene")],
        "breast and ovarian cancer": [
            Link("MESH:D1", "Breast", 0.5, "Disease"),
            Link("MESH:D2", "Ovary", 1, "Disease"),
        ],
    }
    table = mention_table(text.parses, text.texts, text.names, text.read(""), grounder=Dictionary(links))
    assert list(rows_of(table, "mention_id", "start_char", "concept_id", "concept_name")) == [
        (0, 0, "HGNC:1097", "BRAF"),
        (1, 5, "HGNC:1097#p.V600E", "BRAF p.V600E"),
        (2, 18, "MESH:D1", "Breast"),
        (3, 18, "MESH:D2", "Ovary"),
        (4, 47, None, None),
    ]
    assert table["confidence"].to_pylist()[2:4] == pytest.approx([0.4, 0.8])


def test_the_vocabulary_gives_cell_types_anatomy_and_processes_where_the_tagger_agrees(marked, few_names):
    text = marked(
        "Apoptosis (APO) of macrophages in [lung cancer|Disease], a lung or an iron lung. APO rose."
    )
    entities = text.read("Apoptosis (APO) of [macrophages|Cell] in [lung|Organ] cancer, a [lung|Organ]")
    reading = Reading.of(text.parses, text.texts, few_names)
    assert text.write(with_terms(text.names, text.parses, text.texts, reading, text.beliefs(entities))) == (
        "[Apoptosis|Process] ([APO|Process]) of [macrophages|CellType] in [lung cancer|Disease], "
        "a [lung|Anatomy] or an iron lung. [APO|Process] rose."
    )


def test_an_affix_is_cut_off_unless_the_whole_is_a_name(marked, few_names, monkeypatch):
    monkeypatch.setattr(
        few_names, "affixes", [Affix("si-", "", ""), Affix("TNF-", "", ""), Affix("", "-KD", "")]
    )
    text = marked("[si-TP53|Gene], [VEGF-KD|Gene], [TNF-alpha|Gene], [si-21|Gene] and [si-oxide|Chemical]")
    found = without_affixes(
        text.names, text.parses, Reading.of(text.parses, text.texts, few_names), few_names
    )
    assert (
        text.write(found)
        == "si-[TP53|Gene], [VEGF|Gene]-KD, [TNF-alpha|Gene], [si-21|Gene] and [si-oxide|Chemical]"
    )


def test_a_silenced_gene_is_a_mention_unless_it_is_a_control(marked, tmp_path):
    rows = [("HGNC:11998", "TP53", "Gene", "", ""), ("HGNC:90001", "ZOT1", "Gene", "Scr", "")]
    text, vocabulary = marked("shTP53, shScr and siZOT"), Vocabulary.load(tiny_vocabulary(tmp_path, rows))
    assert text.write(with_silenced(text.names, text.parses, vocabulary)) == "[shTP53|Gene], shScr and siZOT"


def test_an_organism_is_no_disease(marked, few_names):
    text = marked("[Mus musculus|Disease] has [cancer|Disease].")
    found = with_pathogens(text.names, text.parses, Reading.of(text.parses, text.texts, few_names))
    assert text.write(found) == "[Mus musculus|Species] has [cancer|Disease]."
