"""What ingest holds at a time, when the bulk of its records is not their text."""

import pytest

from eti_core.errors import EtiError
from etl.stages import arrivals, intake, read, versions
from tests.etl.builders import article, deletion, xml_file

LONG_NAME = f"<Chemical><NameOfSubstance>{'n' * 30_000}</NameOfSubstance></Chemical>"
MANY_NAMES = "<Chemical><NameOfSubstance/></Chemical>" * 1000


def chemicals(pmid, content, **others):
    return article(pmid, extra=f"<ChemicalList>{content}</ChemicalList>", **others)


@pytest.fixture
def stretches(monkeypatch):
    """The number of records in each."""

    def apply_records(ledger, records, *others):
        held.append(len(records))
        return versions.apply_records(ledger, records, *others)

    held = []
    monkeypatch.setattr(intake, "apply_records", apply_records)
    monkeypatch.setattr(arrivals, "BYTES_PER_STRETCH", 70_000)
    return held


@pytest.fixture
def batches(monkeypatch):
    """The number of records in each, with the rejects."""

    def watched(records):
        for batch in unwatched(records):
            held.append(len(batch))
            yield batch

    held, unwatched = [], read._batches
    monkeypatch.setattr(read, "_batches", watched)
    monkeypatch.setattr(read, "BYTES_PER_BATCH", 70_000)
    return held


@pytest.mark.parametrize("content", [LONG_NAME, MANY_NAMES], ids=["long", "many"])
def test_batches_and_stretches_are_bounded_by_whole_records(site, tmp_path, batches, stretches, content):
    path = xml_file(tmp_path / "a.xml", *(chemicals(pmid, content) for pmid in range(1, 21)))
    site.run(path, stages=(), block_size=1000)
    assert max(batches) <= 3 and max(stretches) <= 3
    assert site.rows("documents", "pmid") == list(range(1, 21))


def test_rejects_count_towards_a_batch(site, tmp_path, batches):
    counts = site.run(xml_file(tmp_path / "a.xml", "<PubmedArticle/>" * 2000), stages=())
    assert counts["rejected"] == 2000 and max(batches) < 300


def test_a_citation_that_is_repeated_without_end_is_not_held_whole(site, tmp_path, batches, stretches):
    def repeats(pmid, word, version=1):
        return [chemicals(pmid, LONG_NAME, title=f"{word} {n}", version=version) for n in range(20)]

    later = [*repeats(1, "Later"), *repeats(2, "First"), *repeats(2, "Second", 2)]
    site.run(
        xml_file(tmp_path / "pubmed26n0002.xml", *later),
        xml_file(tmp_path / "pubmed26n0001.xml", *repeats(1, "Earlier"), deletion(2, 2)),
        stages=(),
    )
    assert max(stretches) <= 5
    assert site.rows("documents", "title") == ["Later 19", "Second 19"]
    site.run(xml_file(tmp_path / "pubmed26n0003.xml", deletion(2, 2)), stages=())
    assert site.rows("documents", "title") == ["Later 19", "First 19"]


def test_new_labels_are_held_a_row_group_at_a_time(site, tmp_path, stretches, monkeypatch):
    def labelled(word):
        for pmid in range(1, 21):
            yield chemicals(pmid, LONG_NAME, abstract=f'<AbstractText Label="{word}{pmid}">A.</AbstractText>')

    def relabel(sentences, sections, unwatched=intake.relabel):
        held.append(len(sections))
        return unwatched(sentences, sections)

    held = []
    site.run(xml_file(tmp_path / "a.xml", *labelled("OLD")), block_size=1000)
    monkeypatch.setattr(intake, "relabel", relabel)
    monkeypatch.setattr(intake, "ROW_GROUP_BYTES", 100)
    site.run(xml_file(tmp_path / "b.xml", *labelled("NEW")))
    assert max(held) <= 3
    assert list(filter(None, site.rows("sentences", "section"))) == [f"NEW{pmid}" for pmid in range(1, 21)]


@pytest.mark.parametrize("pmids", [[5] * 60, [n for n in range(1, 10) for _ in range(6)]])
def test_versions_cannot_fill_a_ledger_without_end(site, tmp_path, monkeypatch, pmids):
    for module in ("etl.stages.arrivals", "etl.stages.intake"):
        monkeypatch.setattr(f"{module}.MOST_SUPERSEDED_BYTES", 20_000)
    monkeypatch.setattr("etl.stages.arrivals.BYTES_PER_STRETCH", 5000)
    records = [article(pmid, abstract="x" * 1000, version=n) for n, pmid in enumerate(pmids, 1)]
    site.run(xml_file(tmp_path / "few.xml", *records[:6]))
    with pytest.raises(EtiError, match=r"many\.xml brings too many versions of citations near PMID"):
        site.run(xml_file(tmp_path / "many.xml", *records))
    assert site.rows("documents", "version") == [6]
