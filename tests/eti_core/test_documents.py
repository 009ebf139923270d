import pytest

from eti_core.documents import CHARS_PER_BATCH, Document, in_batches


def batched(texts):
    batches = in_batches(Document(number, text) for number, text in enumerate(texts))
    return [[document.pmid for document in batch] for batch in batches]


def test_batches_are_bounded_by_characters_and_a_huge_text_is_alone():
    texts = ["x" * int(CHARS_PER_BATCH * share) for share in (0.45, 0.45, 0.45, 2.5, 0, 0.45)]
    assert batched(texts) == [[0, 1], [2], [3], [4, 5]]


@pytest.mark.parametrize("line_end", ["\n", "\r", "\u2028"])
def test_many_short_lines_fill_a_batch_sooner_than_their_characters_would(line_end):
    assert batched(["a " * 15_000] * 3) == [[0, 1, 2]]
    assert batched([f"a{line_end}" * 15_000] * 3) == [[0], [1], [2]]


def test_many_short_texts_do_too():
    assert max(map(len, batched(["a"] * 50_000))) < 25_000
