import numpy as np

from eti_core.documents import Document
from eti_core.names.concordance import Concordance
from eti_core.parses import Parses


def test_a_name_stands_as_whole_tokens_of_one_sentence_of_its_own_document(shipped_parser):
    documents = [Document(3, "A tau, taut tau\nA tau"), Document(5, ""), Document(8, "A tau or β")]
    text = "".join(document.text for document in documents)
    sought = [(2, "tau"), (7, "tau"), (12, "tau\nA"), (18, "tauA"), (8, "aut"), (21, "A tau"), (30, "β")]
    assert all(text.startswith(name, start) for start, name in sought)

    concordance = Concordance(documents, Parses(shipped_parser.syntax.parse(documents)))
    numbers, found = concordance.find(*np.array([(start, start + len(name)) for start, name in sought]).T)
    assert numbers.tolist() == [0, 0, 2, 3, 4, 5, 6]
    starts = concordance.starts[found.first]
    assert list(zip(found.name, starts, strict=True)) == [(0, 2), (0, 12), (0, 18), (5, 21), (6, 30)]
