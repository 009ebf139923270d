import pytest

from eti_core.names.agreement import Agreement, agree


@pytest.mark.parametrize(
    ("tagged", "agreed"),
    [
        pytest.param(
            "[Zotinib|Drug], [Zotinib|Drug], [Zotinib|Drug|0.2], Zotinibs, [Zotinib receptor|Gene]",
            "[Zotinib|Drug], [Zotinib|Drug], [Zotinib|Drug], Zotinibs, [Zotinib receptor|Gene]",
            id="a name spreads to whole free tokens",
        ),
        pytest.param(
            "[Lead|Drug|0.6] wires lead on. Lead time. Lead author.",
            "Lead wires lead on. Lead time. Lead author.",
            id="a doubtful name is outvoted",
        ),
        pytest.param(
            "[ABC|Cell] or [ABC|Gene] or [ABC|Gene]",
            "[ABC|Gene] or [ABC|Gene] or [ABC|Gene]",
            id="a name has one type",
        ),
        pytest.param(
            "[nitric oxide|Drug] (NO) and [NO|Gene|0.6]",
            "[nitric oxide|Drug] ([NO|Drug]) and [NO|Drug]",
            id="a short form takes after its long form",
        ),
        pytest.param(
            "mild impairment ([MI|Drug|0.6]) and MI",
            "mild impairment (MI) and MI",
            id="also where that is no name",
        ),
        pytest.param(
            "[A|Gene] binds. A cell died.", "[A|Gene] binds. A cell died.", id="a letter does not spread"
        ),
        pytest.param(
            "([APP) mutant mice|Organism], [CD4(+) cells|Cell], [-|Gene], [) x|Gene]",
            "(APP) mutant mice, [CD4(+) cells|Cell], -, ) x",
            id="no name has a stray bracket or only punctuation",
        ),
    ],
)
def test_a_document_is_decided_together(marked, tagged, agreed):
    text = marked(tagged)
    assert text.write(agree(text.parses, text.texts, text.beliefs(), Agreement())) == agreed


def test_a_name_that_stands_once_has_the_chance_that_the_tagger_gives_it(marked):
    text = marked("We gave [zotinib|Drug|0.7].")
    names = agree(text.parses, text.texts, text.beliefs(), Agreement())
    assert names.confidence.tolist() == pytest.approx([0.7], abs=0.01)
