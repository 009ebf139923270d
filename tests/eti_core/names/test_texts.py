from eti_core.documents import Document
from eti_core.names.texts import Texts
from eti_core.parses import Parses


def test_a_name_stands_as_whole_tokens_of_one_sentence_of_its_own_document(shipped_parser):
    documents = [Document(3, "A tau, taut tau\nA tau"), Document(5, ""), Document(8, "A tau or β")]
    parses = Parses(shipped_parser.syntax.parse(documents))
    names = [
        (3, "tau"),
        (3, "tau\nA"),
        (3, "β"),
        (3, "tauA"),
        (5, "A"),
        (8, "A tau"),
        (8, "β"),
        (8, "β cell"),
    ]
    found = Texts(documents, parses).occurrences(names)
    assert [(*names[n], parses.starts[first]) for n, first in zip(found.name, found.first, strict=True)] == [
        *[(3, "tau", start) for start in (2, 12, 18)],
        (8, "A tau", 0),
        (8, "β", 9),
    ]
