import json
import pickle
from collections import Counter
from unittest.mock import patch

import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from eti_core import pipeline
from eti_core.errors import EtiError
from eti_core.layers import BLOCKED, EXTRACT, PARSE, TABLES
from etl.files import parquet
from etl.files.seals import Seal
from etl.stages import arrivals, derive, intake, read, shares, versions
from etl.stages.copy import copy
from etl.stages.pipeline import Pipeline, Settings
from etl.warehouse import block_sizes, layout
from etl.warehouse.manifest import Block, Input, Tally
from etl.warehouse.run import start_run
from etl.warehouse.snapshot import Warehouse
from etl.warehouse.status import status_of
from tests.etl.builders import NoCluster, OneProcess, Site, article, deletion, toy_bundle, xml_file

BINDS = "VEGF binds. It signals."
KEYS = st.tuples(st.sampled_from([1, 2, 11, 25]), st.sampled_from([1, 1, 2, 3]))
LABELS = st.sampled_from(["", 'Label="AIM"', 'Label="AIM" NlmCategory="OBJECTIVE"', 'Label="RESULTS"'])
CONTENTS = st.tuples(st.sampled_from(["", BINDS, "AKT binds MDM."]), st.sampled_from([2001, 2002]), LABELS)
FILES = st.lists(
    st.lists(st.tuples(KEYS, st.none() | CONTENTS | CONTENTS), max_size=6), min_size=1, max_size=5
)
MODELS = st.sampled_from([None, None, None, "none", "parser", "names", "triggers", "claims", "connectives"])
EXTRACTED = {"triggers", "claims", "connectives"}
STAGE_CHOICES = st.sampled_from([(PARSE, EXTRACT)] * 3 + [(), (PARSE,), (EXTRACT,)])


def record(key, content):
    (pmid, version), (text, year, labels) = key, content or ("", 0, "")
    abstract = f"<AbstractText {labels}>{text}</AbstractText>"
    return article(pmid, "", abstract, version=version, year=year) if content else deletion(pmid, version)


def assert_rows_fit_their_documents(site):
    texts = {
        pmid: f"{title}\n{abstract}"
        for pmid, title, abstract in site.rows("documents", "pmid", "title", "abstract")
    }
    for table in ("sentences", "entities", "triggers", "connectives"):
        for pmid, start, end, text in site.rows(table, "pmid", "start_char", "end_char", "text"):
            assert texts[pmid][start:end] == text


@given(files=FILES, from_nlm=st.booleans(), data=st.data())
def test_any_history_leaves_the_rows_of_a_fresh_run_over_its_end(
    tmp_path_factory, toy_models, files, from_nlm, data
):
    folder = tmp_path_factory.mktemp("history")
    names = [f"pubmed26n{n:04d}.xml" if from_nlm else f"{n}.xml" for n in range(1, len(files) + 1)]
    paths = [
        xml_file(folder / name, *(record(*r) for r in file)) for name, file in zip(names, files, strict=True)
    ]
    waiting = data.draw(st.permutations(paths)) if from_nlm else paths  # NLM's files may come in any order.
    site = Site(folder / "grown", toy_models)
    while waiting:
        count, stages = data.draw(st.integers(1, len(waiting))), data.draw(STAGE_CHOICES)
        with patch.object(arrivals, "BYTES_PER_STRETCH", data.draw(st.sampled_from([1, 2500, 10**6]))):
            settings = {"stages": stages, "wave_files": data.draw(st.integers(1, 3))}
            if PARSE in stages and (model := data.draw(MODELS)) is not None:
                settings["bundle"] = site.bundle = toy_bundle(folder / str(len(waiting)), **{model: "second"})
            site.run(*waiting[:count], **settings)
        waiting = waiting[count:]
        assert_rows_fit_their_documents(site)
    site.run(*paths)

    last = dict(change for file in files for change in file)
    current = {key[0]: (key, content) for key, content in sorted(last.items()) if content}
    fresh = Site(folder / "fresh", site.bundle)
    fresh.run(xml_file(folder / "end.xml", *(record(*state) for state in current.values())))
    assert site.contents() == fresh.contents()
    assert site.rows("documents", "pmid", "version", "abstract", "year") == [
        (*k, *c[:2]) for k, c in current.values()
    ]
    assert {
        pmid for pmid, change in dict(site.rows("changes", "pmid", "change")).items() if change != "deleted"
    } == set(current)


def test_deleting_the_newest_version_brings_back_the_one_before(site, tmp_path):
    site.run(xml_file(tmp_path / "a.xml", article(1, "First.")))
    site.run(xml_file(tmp_path / "b.xml", article(1, "Second.", version=2)))
    assert site.rows("documents", "version", "title") == [(2, "Second.")]
    site.run(xml_file(tmp_path / "c.xml", deletion(1, version=2)))
    assert site.rows("documents", "version", "title", "source_file") == [(1, "First.", "a.xml")]
    assert site.rows("sentences", "text") == ["First.", "Some text."]


def test_other_inputs_rank_between_nlms_files_by_arrival(site, tmp_path):
    for name, title in [("pubmed26n0002.xml", "Two."), ("mine.xml", "Mine."), ("pubmed26n0001.xml", "One.")]:
        site.run(xml_file(tmp_path / name, article(1, title)))
    assert site.rows("documents", "title") == ["Mine."]
    site.run(xml_file(tmp_path / "pubmed26n0003.xml", article(1, "Three.")))
    assert site.rows("documents", "title") == ["Three."]


def test_changes_tell_what_each_run_did(site, tmp_path):
    site.run(xml_file(tmp_path / "a.xml", article(1), article(2), article(3)))
    site.run(
        xml_file(tmp_path / "b.xml", article(1), article(2, year=1999), article(4), deletion(3), deletion(99))
    )
    assert site.rows("changes", "run_id", "pmid", "change") == [
        *[(1, pmid, "added") for pmid in (1, 2, 3)],
        *[(2, 2, "revised"), (2, 3, "deleted"), (2, 4, "added")],
    ]


def test_an_input_that_is_applied_changes_nothing(site, tmp_path):
    first, second = (
        xml_file(tmp_path / "a.xml", article(1, "Old.")),
        xml_file(tmp_path / "b.xml", article(1, "New.")),
    )
    assert site.run(first, second, first)["inputs"] == 2
    before = site.versions()
    assert site.run(first, cluster=NoCluster()) == {}
    assert (site.versions(), site.rows("documents", "title")) == (before, ["New."])


def test_a_known_name_with_new_content_is_new_unless_it_is_nlms(site, tmp_path):
    for title in ("Old.", "New."):
        site.run(xml_file(tmp_path / "export.xml", article(1, title)))
    site.run(xml_file(tmp_path / "pubmed26n0001.xml.gz", article(2, "Old.")))
    with pytest.raises(EtiError, match=r"pubmed26n0001\.xml\.gz was applied with MD5"):
        site.run(xml_file(tmp_path / "pubmed26n0001.xml.gz", article(2, "New.")))
    assert site.rows("documents", "title") == ["New.", "Old."]


@pytest.mark.parametrize(
    ("update", "parsed", "rewritten"),
    [
        (article(1, abstract=BINDS), 0, []),
        (article(1, abstract=BINDS, year=1999), 0, ["documents"]),
        (article(1, abstract=BINDS, version=2), 0, ["documents"]),
        (article(2, abstract="Plain words."), 1, ["documents", "sentences"]),
        (
            article(1, abstract=f'<AbstractText Label="AIM">{BINDS}</AbstractText>'),
            0,
            ["documents", "sentences"],
        ),
        (deletion(1), 0, ["documents", "entities", "sentences", "triggers"]),
    ],
    ids=["same", "metadata", "version", "text", "label", "deletion"],
)
def test_cost_follows_the_change(site, tmp_path, update, parsed, rewritten):
    site.run(
        xml_file(tmp_path / "a.xml", article(1, abstract=BINDS), article(2), article(11, abstract=BINDS))
    )
    before = site.versions()
    counts = site.run(xml_file(tmp_path / "b.xml", update))
    changed = [path for path, version in sorted(site.versions().items()) if version != before.get(path)]
    assert [path for path in changed if "changes" not in path] == [
        f"{t}/block-000000.parquet" for t in rewritten
    ]
    assert counts.get("parsed", 0) == counts.get("extracted", 0) - counts.get("claims", 0) == parsed


def test_new_labels_reach_the_sentences_without_parsing(site, tmp_path):
    def labelled(*labels, version=1):
        parts = (f"<AbstractText {label}>One. Two.</AbstractText>" for label in labels)
        return article(2, abstract="".join(parts), version=version)

    def sections():
        return [tuple(row) for pmid, *row in site.rows("sentences", *columns) if pmid == 2]

    columns, title = ("pmid", "section", "section_category"), [(None, "TITLE")]
    site.run(xml_file(tmp_path / "a.xml", article(1), labelled('Label="AIM"', 'Label="END"'), article(3)))
    indexed = labelled('Label="AIM" NlmCategory="OBJECTIVE"', "", version=2)
    assert "parsed" not in site.run(xml_file(tmp_path / "b.xml", indexed, article(3, year=1999)))
    assert sections() == title + [("AIM", "OBJECTIVE")] * 2 + [(None, None)] * 2
    assert "parsed" not in site.run(xml_file(tmp_path / "c.xml", deletion(2, version=2)))
    assert sections() == title + [("AIM", None)] * 2 + [("END", None)] * 2
    assert site.rows("sentences", "pmid") == [1, 1, *[2] * 5, 3, 3]


@pytest.mark.parametrize("stages", [(PARSE, EXTRACT), ()])
def test_new_labels_make_claims_again_and_nothing_else(site, tmp_path, stages):
    def labelled(pmid, label):
        return article(pmid, abstract=f'<AbstractText Label="{label}">AKT binds MDM.</AbstractText>')

    site.run(xml_file(tmp_path / "a.xml", labelled(1, "AIM"), labelled(2, "AIM")))
    before = site.versions()
    site.run(xml_file(tmp_path / "b.xml", labelled(2, "RESULTS")), stages=stages)
    if not stages:
        assert (site.rows("claims", "pmid"), site.run()["claims"]) == ([1], 1)
    assert site.rows("claims", "pmid", "novel") == [(1, False), (2, True)]
    changed = {path.split("/")[0] for path in before if site.versions()[path] != before[path]}
    assert changed == {"documents", "sentences", "claims"}


def test_a_bundle_without_claims_leaves_none_and_no_work(site, tmp_path):
    def labelled(label):
        return article(1, abstract=f'<AbstractText Label="{label}">AKT binds MDM.</AbstractText>')

    earlier, settled = toy_bundle(tmp_path / "earlier", claims=None), {"parse": 0, "extract": 0}
    site.run(xml_file(tmp_path / "a.xml", labelled("AIM")), bundle=earlier)
    assert "extracted" not in site.run(xml_file(tmp_path / "b.xml", labelled("RESULTS")))
    assert (site.rows("claims"), status_of(site.storage).waiting) == ([], settled)
    counts = site.run(bundle=site.bundle)
    assert (counts["claims"], "parsed" in counts, site.rows("claims", "novel")) == (1, False, [True])
    site.run(bundle=earlier)
    assert (site.rows("claims"), status_of(site.storage).waiting) == ([], settled)


def test_another_parser_is_not_adopted_by_extraction_alone(site, tmp_path):
    site.run(xml_file(tmp_path / "a.xml", article(1, abstract=BINDS)))
    with pytest.raises(EtiError, match=r"another parser.*`eti run` or `eti parse`"):
        site.run(bundle=toy_bundle(tmp_path / "parser", parser="second"), stages=(EXTRACT,))
    assert status_of(site.storage).waiting == {"parse": 0, "extract": 0}
    triggers = toy_bundle(tmp_path / "triggers", triggers="second")
    assert site.run(bundle=triggers, stages=(EXTRACT,))["extracted"] == 1


def test_run_ids_go_on_after_the_records_are_pruned(site, tmp_path):
    for pmid in (1, 2):
        site.run(xml_file(tmp_path / "a.xml", article(pmid)))
        site.storage.discard(layout.RUNS)
    other = Site(tmp_path / "copy", None)
    copy(OneProcess(), Warehouse.open(site.location), other.storage, 10)
    other.run(xml_file(tmp_path / "a.xml", article(3)))
    assert other.rows("changes", "run_id") == [1, 2, 4]


def test_each_wave_of_a_run_has_a_higher_commit_id(site, tmp_path):
    site.run(*(xml_file(tmp_path / f"{pmid}.xml", article(pmid)) for pmid in (1, 2)), wave_files=1)
    assert site.rows("changes", "pmid", "run_id", "commit_id") == [(1, 1, 2), (2, 1, 3)]


def test_neither_a_failed_nor_an_unfinished_run_is_a_success(site, tmp_path):
    site.run(xml_file(tmp_path / "a.xml", article(1)))
    site.run()
    success = status_of(site.storage).last_run.finished_at
    with pytest.raises(EtiError):
        site.run(block_size=20)
    with start_run(site.storage, "run"):
        assert status_of(site.storage).last_success_at == success
    assert status_of(site.storage).last_success_at > success


@pytest.mark.parametrize(
    ("model", "work", "rewritten"),
    [
        ("connectives", {"discourse", "extracted"}, {"connectives"}),
        ("claims", {"claims", "extracted"}, {"claims"}),
        ("triggers", {"extracted"}, EXTRACTED),
        ("names", {"names", "extracted"}, {*EXTRACTED, "entities", "concepts"}),
        ("parser", {"parsed", "extracted"}, {*EXTRACTED, "entities", "concepts", "sentences"}),
    ],
)
def test_a_new_model_runs_its_layer_and_those_above_and_no_other(site, tmp_path, model, work, rewritten):
    inputs = xml_file(tmp_path / "a.xml", article(1, abstract="AKT binds MDM."), article(11, abstract=BINDS))
    site.run(inputs)
    assert site.run(bundle=site.bundle, cluster=NoCluster()) == {}
    before, new = site.versions(), toy_bundle(tmp_path / "new", **{model: "second"})
    counts = site.run(bundle=new)
    assert {name: n for name, n in counts.items() if "written" not in name} == dict.fromkeys(work, 2)
    assert {path.split("/")[0] for path, v in site.versions().items() if v != before[path]} == rewritten

    fresh = Site(tmp_path / "fresh", new)
    fresh.run(inputs)
    assert site.contents() == fresh.contents() and "second" in str(site.contents())
    assert [p.read_text() for p in (site.location / layout.MODELS).glob(f"*/{model}/weights")] == ["second"]


def test_rows_made_from_replaced_ones_go_even_if_their_stage_does_not_run(site, tmp_path):
    site.run(xml_file(tmp_path / "a.xml", article(1, abstract="AKT binds.")))
    site.run(bundle=toy_bundle(tmp_path / "names", names="second"), stages=(PARSE,))
    assert (site.rows("entities", "type"), site.rows("triggers"), site.rows("connectives")) == (
        ["second"],
        [],
        [],
    )
    assert status_of(site.storage).waiting == {"parse": 0, "extract": 1}


def test_citations_that_need_different_layers_each_get_just_those(site, tmp_path):
    site.run(xml_file(tmp_path / "a.xml", article(1, abstract=BINDS), article(3, abstract=BINDS)))
    site.run(xml_file(tmp_path / "b.xml", article(2, abstract=BINDS)), stages=())
    counts = site.run(bundle=toy_bundle(tmp_path / "names", names="second"))
    assert (counts["parsed"], counts["names"], counts["extracted"]) == (1, 2, 3)
    assert site.rows("entities", "pmid", "type") == [(pmid, "second") for pmid in (1, 2, 3)]


def test_a_damaged_bundle_is_not_adopted(site, tmp_path):
    site.run(xml_file(tmp_path / "a.xml", article(1)))
    before, damaged = status_of(site.storage).models, toy_bundle(tmp_path / "damaged", parser="second")
    (damaged.path / "parser/weights").write_text("sec")
    with pytest.raises(EtiError, match="checksum"):
        site.run(bundle=damaged)
    assert status_of(site.storage).models == before


def test_a_bad_file_stops_the_run_and_those_before_it_stand(site, tmp_path, monkeypatch):
    monkeypatch.setattr(read, "RECORDS_PER_BATCH", 1)
    paths = [xml_file(tmp_path / f"{n}.xml", article(n), article(n + 10), article(n + 20)) for n in (1, 2, 3)]
    whole = paths[1].read_bytes()
    paths[1].write_bytes(whole[:-40])
    with pytest.raises(EtiError, match=r"2\.xml is cut short"):
        site.run(*paths)
    assert site.rows("documents", "pmid") == sorted(set(site.rows("sentences", "pmid"))) == [1, 11, 21]
    paths[1].write_bytes(whole)
    assert site.run(*paths)["parsed"] == 6


def test_a_bad_record_goes_to_rejects(site, tmp_path):
    counts = site.run(xml_file(tmp_path / "a.xml", article(1), "<PubmedArticle/>"))
    assert site.rows("rejects") == [
        {"pmid": None, "source_file": "a.xml", "reason": "line 4: it has no <MedlineCitation>"}
    ]
    assert (counts["added"], counts["rejected"]) == (1, 1)


def test_how_work_is_cut_and_retried_does_not_show(site, tmp_path, toy_models, monkeypatch):
    def records(pmids, word):
        return [article(pmid, abstract=f"{word} binds. " * (pmid % 7)) for pmid in pmids]

    paths = [
        xml_file(tmp_path / "a.xml", *records(range(59, 0, -2), "VEGF")),
        xml_file(tmp_path / "b.xml", *records(range(3, 60, 3), "AKT")),
    ]
    site.run(*paths, block_size=1000)
    monkeypatch.setattr(shares, "FEWEST_CHARS_PER_TASK", 1)
    monkeypatch.setattr(derive, "CHARS_PER_BATCH", 70)
    monkeypatch.setattr(derive, "ROW_GROUP_BYTES", 200)
    monkeypatch.setattr(read, "RECORDS_PER_BATCH", 7)
    monkeypatch.setattr(arrivals, "BYTES_PER_STRETCH", 2500)
    monkeypatch.setattr(read, "ROW_GROUP_BYTES", 500)
    cut = Site(tmp_path / "cut", toy_models)
    for path in paths:
        cut.run(path, cluster=OneProcess(attempts=2))
    assert cut.contents() == site.contents()
    assert len(site.rows("documents")) == 39


def test_a_batch_is_bounded_by_its_text_and_not_by_its_citations(site, tmp_path, monkeypatch):
    def run_layers(steps, batch):
        batches.append([document.pmid for document in batch.documents])
        return pipeline.run_layers(steps, batch)

    batches = []
    monkeypatch.setattr(derive, "run_layers", run_layers)
    monkeypatch.setattr(derive, "CHARS_PER_BATCH", 1000)
    monkeypatch.setattr(OneProcess, "run", lambda self, label, function, tasks: list(map(function, tasks)))
    sizes = [9] * 20 + [899, 1199, 9]  # The line break after the title makes one more.
    records = (article(pmid, "", "x" * size) for pmid, size in enumerate(sizes, 1))
    site.run(xml_file(tmp_path / "a.xml", *records), stages=(PARSE,))
    assert batches == [list(range(1, 22)), [22], [23]]


def test_ingest_holds_only_a_stretch_of_a_blocks_records(site, tmp_path, monkeypatch):
    def apply_records(ledger, records, *others):
        held.append(records["pmid"].to_pylist())
        return versions.apply_records(ledger, records, *others)

    held = []
    monkeypatch.setattr(intake, "apply_records", apply_records)
    monkeypatch.setattr(arrivals, "BYTES_PER_STRETCH", 2 * read.BYTES_PER_RECORD + 100)
    first = xml_file(tmp_path / "a.xml", *(article(pmid, "Old.") for pmid in (5, 2, 1, 4, 3)))
    site.run(first, xml_file(tmp_path / "b.xml", article(2, "New.")), block_size=1000)
    assert held == [[1, 2, 2], [3], [4, 5]]
    assert site.rows("documents", "title") == ["Old.", "New.", "Old.", "Old.", "Old."]


def test_a_stretch_is_read_only_from_the_files_that_hold_some_of_it(site, tmp_path, monkeypatch):
    def scan(storage, path, wanted=None, columns=None, seal=None):
        if path.endswith("records.parquet") and not columns:
            reads.append(list(wanted)[-1])
        return unwatched(storage, path, wanted, columns, seal)

    reads, unwatched = [], parquet.scan
    monkeypatch.setattr(parquet, "scan", scan)
    monkeypatch.setattr(arrivals, "BYTES_PER_STRETCH", 1)
    monkeypatch.setattr(OneProcess, "run", lambda self, label, function, tasks: list(map(function, tasks)))
    paths = [xml_file(tmp_path / f"{n}.xml", article(n), article(n + 10), article(20)) for n in (1, 2, 3)]
    site.run(*paths, block_size=1000)
    assert reads == [1, 2, 3, 11, 12, 13, 20, 20, 20]


def test_with_all_of_medline_waiting_a_job_is_one_wave_and_small(site, tmp_path, monkeypatch):
    class Planned(Exception):
        pass

    class OnlyPlans(OneProcess):
        def run(self, label, function, tasks):
            raise Planned(label, len(tasks), len(pickle.dumps((function, tasks))))

    site.run(xml_file(tmp_path / "a.xml", article(1)), block_size=10_000)
    tally = Tally(current=True, layers={}, entries=10_000, text_size=11_000_000)
    with pytest.raises(Planned) as planned, start_run(site.storage, "run") as run:
        run.manifest.blocks = {n: Block(tallies=[tally.model_copy()]) for n in range(4100)}
        run.manifest.inputs = [
            Input(name=f"pubmed26n{n:04d}.xml.gz", md5=f"{n:032}", rank=n, baseline=True, run_id=1)
            for n in range(1334)
        ]
        run.manifest.seals = {
            layout.block_file(table, n): Seal(2**27, 2**31 + n, 9000, 2**31 + n)
            for n in range(4100)
            for table in BLOCKED
        }
        monkeypatch.setattr(Pipeline, "_check_files", lambda self: None)
        Pipeline(run, OnlyPlans(), Settings()).update()
    label, tasks, size = planned.value.args
    assert label == "Parsing 960,000 citations" and tasks < 300 and size < 1_000_000


def test_every_table_has_a_file_with_its_schema_even_when_emptied(site, tmp_path):
    site.run(xml_file(tmp_path / "a.xml", article(1, abstract=BINDS), article(11, abstract=BINDS)))
    site.run(xml_file(tmp_path / "b.xml", deletion(1), deletion(11)))
    for table in TABLES:
        files = list((site.location / table.name).iterdir())
        assert len(files) == (3 if table.name == "changes" else 1)
        assert all(pq.read_schema(file) == table.schema for file in files)
    assert not any(site.contents().values())
    assert not (site.location / layout.STAGING).exists() or not any(
        (site.location / layout.STAGING).iterdir()
    )


@pytest.mark.parametrize(
    ("pmids", "more_follow", "size"),
    [
        (range(1, 41_000_000, 9000), False, 10_000_000),
        (range(1, 10_000_000, 50), False, 1_000_000),
        (range(1, 200_000), False, 10_000),
        (range(1, 41_000_000, 9000), True, 100_000),
        (range(1, 30_000), True, 10_000),
    ],
)
def test_only_an_input_that_fills_fine_blocks_gets_them(pmids, more_follow, size):
    spread = Counter(pmid // block_sizes.STANDARD for pmid in pmids)
    assert block_sizes.choose(spread, more_follow) == (size, Counter(pmid // size for pmid in pmids))


def test_an_input_of_several_waves_gets_blocks_that_can_hold_the_rest(site, tmp_path):
    site.run(*(xml_file(tmp_path / f"{n}.xml", article(n)) for n in (1, 2)), block_size=None, wave_files=1)
    assert status_of(site.storage).block_size == 100_000


def test_a_reader_reads_the_manifest_again_only_after_a_commit(site, tmp_path):
    site.run(xml_file(tmp_path / "a.xml", article(1)))
    warehouse = Warehouse.open(site.storage)
    assert warehouse.latest() is warehouse
    site.run(xml_file(tmp_path / "b.xml", article(2)))
    assert warehouse.latest().manifest.inputs[-1].name == "b.xml"


def test_a_block_that_would_outgrow_a_task_is_refused(site, tmp_path, monkeypatch):
    monkeypatch.setattr(block_sizes, "MOST_CITATIONS", 2)
    site.run(xml_file(tmp_path / "a.xml", article(1), article(2)), block_size=None)
    with pytest.raises(EtiError, match=r"10,000,000 PMIDs are too coarse.*eti copy"):
        site.run(xml_file(tmp_path / "b.xml", article(3)))


def test_the_block_size_cannot_change_in_place(site, tmp_path):
    site.run(xml_file(tmp_path / "a.xml", article(1)))
    with pytest.raises(EtiError, match="eti copy"):
        site.run(block_size=20)


@pytest.mark.parametrize("block_size", [3, 25, 1000])
def test_a_copy_has_the_same_rows_and_carries_on_from_there(site, tmp_path, block_size):
    records = [article(pmid, abstract=BINDS) for pmid in (1, 9, 10, 24, 25, 77)]
    first = xml_file(tmp_path / "a.xml", *records, article(9, "Second.", version=2), "<Bad/>")
    site.run(first)
    other = Site(tmp_path / "copy", None)
    copy(OneProcess(), Warehouse.open(site.location), other.storage, block_size)
    assert other.contents() == site.contents()
    assert (other.rows("changes"), other.rows("rejects")) == (site.rows("changes"), site.rows("rejects"))
    for path in (other.location / "sentences").iterdir():
        assert all(
            f"{pmid // block_size:06d}" in path.name for pmid in pq.read_table(path)["pmid"].to_pylist()
        )

    update = xml_file(tmp_path / "b.xml", deletion(9, version=2), article(25, abstract=BINDS, year=1999))
    assert other.run(first, update)["parsed"] == site.run(first, update)["parsed"] == 1
    assert other.contents() == site.contents()
    assert other.rows("changes", "run_id")[-1] == 3
    with pytest.raises(EtiError, match="is a warehouse already"):
        copy(OneProcess(), Warehouse.open(site.location), other.storage, block_size)


def test_an_unknown_format_is_refused_untouched(site, tmp_path):
    site.run(xml_file(tmp_path / "a.xml", article(1)))
    (site.location / layout.MANIFEST).write_text(json.dumps({"format": 99}))
    before = site.storage.files()
    for use in (site.run, lambda: Warehouse.open(site.location), lambda: status_of(site.storage)):
        with pytest.raises(EtiError, match=r"format 99.*Upgrade ETI"):
            use()
    assert site.storage.files() == before


def test_a_folder_with_other_files_is_left_alone(site):
    (site.location / "documents").mkdir(parents=True)
    with pytest.raises(EtiError, match="holds other files"):
        site.run()
    assert site.storage.names() == ["documents"]
