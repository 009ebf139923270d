from eti_core.documents import CHARS_PER_BATCH, Document, in_batches


def test_batches_are_bounded_by_characters_and_a_huge_text_is_alone():
    halves = [1, 1, 1, 5, 0, 1]
    documents = [Document(n, "x" * (CHARS_PER_BATCH // 2 * size)) for n, size in enumerate(halves)]
    assert [[d.pmid for d in batch] for batch in in_batches(documents)] == [[0, 1], [2], [3], [4, 5]]
