import json
import os
import subprocess
import sys

import pytest
import spacy

from eti_core.errors import EtiError
from etl.benchmark import stock
from etl.benchmark.meter import Meter, Spent
from etl.benchmark.trial import OnEveryCore, measure, sample
from etl.readers.inputs import find_inputs
from etl.stages.pipeline import Settings
from etl.warehouse.snapshot import Warehouse
from jobs.cli.benchmark import report
from tests.etl.builders import TOY_LAYERS, OneProcess, article, deletion, xml_file

RECORDS = [
    article(1, "One.", "VEGF binds."),
    article(2, "Two.", ""),
    article(3, "Old.", "It was revised."),
    article(3, "Tri.", "AKT binds β."),
    article(4, "Four.", "It was deleted."),
    deletion(4),
    "<PubmedArticle/>",
]


@pytest.fixture
def trial(tmp_path, toy_models):
    def run(records, stock_model=None):
        sources = find_inputs([xml_file(tmp_path / "input.xml", *records)])
        settings = Settings(bundle=toy_models, layers=TOY_LAYERS)
        return measure(OneProcess(), sources, settings, tmp_path / "work", stock_model)

    return run


@pytest.fixture
def blank_pipeline(tmp_path):
    spacy.blank("en").to_disk(tmp_path / "stock")
    return tmp_path / "stock"


def test_only_citations_with_an_abstract_count_and_every_core_is_charged(trial, tmp_path, monkeypatch):
    def time_pipelines(model, texts, pipelines):
        best = 0.05 if texts == ["One.\nVEGF binds."] else 0.15  # The machine slows down during our run.
        return [(16, Spent(1, 1)), (64, Spent(2 * best, best))] * pipelines

    monkeypatch.setattr(stock, "time_pipelines", time_pipelines)
    figures = trial(RECORDS, "a tenth of a CPU second each")
    corpus, whole = figures.input, figures.end_to_end
    assert (corpus.citations, corpus.abstracts, corpus.characters) == (3, 2, 35)
    assert list(figures.stages) == ["ingest", "parse", "extract", "commit"]
    assert sum(stage.seconds for stage in figures.stages.values()) <= whole.seconds
    for speed in (whole, *figures.stages.values()):
        assert speed.abstracts_per_core_second == pytest.approx(2 / (2 * speed.seconds))
    assert figures.stock.speedup == pytest.approx(whole.abstracts_per_core_second / 10)
    assert (figures.stock.pipelines, figures.stock.abstracts_per_core_second) == (2, pytest.approx(5))

    filled = ["documents", "sentences", "entities", "triggers", "connectives", "_state/ledger"]
    files = [path for table in filled for path in (tmp_path / "work/timed" / table).iterdir()]
    files += [max((tmp_path / "work/timed" / log).iterdir()) for log in ("changes", "rejects")]
    assert figures.projection.gigabytes == pytest.approx(sum(f.stat().st_size for f in files) / 3 * 0.041)
    assert figures.projection.core_hours == pytest.approx(2 * whole.seconds / 3 * 41e6 / 3600)
    text = "\n".join(report(figures))
    assert "Projection, not measured: 41,000,000 citations" in text and "67% with an abstract" in text


def test_titles_alone_have_no_rate(trial):
    with pytest.raises(EtiError, match="No citation of the input has an abstract"):
        trial([article(1, abstract="")])


def test_the_baseline_reads_texts_from_all_through_the_input(site, tmp_path, monkeypatch):
    monkeypatch.setattr(stock, "ABSTRACTS", 4)
    site.run(xml_file(tmp_path / "a.xml", *(article(n, f"{n}.", "Text." * (n % 2)) for n in range(1, 21))))
    assert sample(Warehouse.open(site.location)) == [f"{n}.\nText." for n in (1, 5, 11, 15)]


def test_each_pipeline_of_the_baseline_passes_over_the_texts_at_each_batch_size(blank_pipeline):
    timings = stock.time_pipelines(str(blank_pipeline), ["VEGF binds."], 2)
    assert [size for size, _ in timings] == [16, 64, 16, 64]


def test_a_baseline_that_fails_loses_no_other_figure(trial, blank_pipeline, capsys):
    untrained = spacy.blank("en")
    untrained.add_pipe("tagger")
    untrained.to_disk(blank_pipeline)
    figures = trial(RECORDS, str(blank_pipeline))
    assert figures.stock is None and "spaCy cannot run" in capsys.readouterr().err
    assert "Stock spaCy was not timed." in report(figures)


def test_warming_up_gives_every_core_a_task():
    calls = []

    class Counting(OneProcess):
        def run(self, label, function, tasks):
            calls.extend(tasks)
            return super().run(label, function, tasks)

    assert (OnEveryCore(Counting()).run("", abs, [-1]), calls) == ([1], [-1, -1])


def test_a_worker_counts_even_after_it_has_ended():
    work = "import time; held = b'x' * 200_000_000\nwhile time.process_time() < 0.5: pass\ninput('\\n')"
    meter = Meter()
    with meter.watch("all"):
        worker = subprocess.Popen([sys.executable, "-c", work], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        with meter.watch("alive"):
            worker.stdout.readline()
        worker.communicate(b"\n")
    assert meter.spent["all"].cpu_seconds >= 0.45
    assert meter.peaks.largest_worker >= 200 and meter.peaks.together >= 200 + meter.peaks.driver // 2


@pytest.mark.parametrize(
    ("options", "environment", "message"),
    [
        (["--stock", "no_such_pipeline"], {}, "no_such_pipeline is neither an installed spaCy pipeline"),
        (["--stock", "none", "--cores", 100_000], {}, "--cores is 100000, and this machine has"),
        (["--stock", "none"], {"PYSPARK_GATEWAY_PORT": "1"}, "without spark-submit"),
    ],
)
def test_what_cannot_be_measured_is_refused_at_once(
    run_eti, tmp_path, monkeypatch, options, environment, message
):
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    status, out, err = run_eti("benchmark", xml_file(tmp_path / "a.xml", article(1)), *options)
    assert (status, out, err.count("\n")) == (1, "", 1) and message in err


def test_the_command_runs_the_real_pipeline_and_leaves_nothing(tmp_path, blank_pipeline):
    path, temporary = xml_file(tmp_path / "input.xml", *RECORDS), tmp_path / "tmp"
    temporary.mkdir()
    # A machine of a cluster has that cluster's settings.
    (tmp_path / "spark-defaults.conf").write_text("spark.default.parallelism 8\nspark.task.cpus 2\n")
    settings = {"TMPDIR": str(temporary), "SPARK_CONF_DIR": str(tmp_path), "SPARK_LOCAL_IP": "127.0.0.1"}
    command = [sys.executable, "-m", "jobs.cli", "benchmark", path, "--cores", "1", "--json"]
    command += ["--stock", blank_pipeline]
    done = subprocess.run(command, env=os.environ | settings, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
    figures = json.loads(done.stdout)
    speed = {"seconds", "cpu_seconds", "abstracts_per_core_second", "abstracts_per_cpu_second"}
    assert figures.pop("cores") == 1
    assert {key: set(value) for key, value in figures.items()} == {
        "input": {"citations", "abstracts", "characters", "stored_bytes"},
        "start_up": {"spark", "workers"},
        "stages": {"ingest", "parse", "extract", "commit"},
        "end_to_end": speed,
        "peak_memory_mb": {"driver", "jvm", "largest_worker", "together"},
        "stock": {"model", "abstracts", "abstracts_per_cpu_second", "speedup"}
        | {"pipelines", "abstracts_per_core_second"},
        "projection": {"citations", "core_hours", "gigabytes"},
    }
    assert figures["input"]["abstracts"] == figures["stock"]["abstracts"] == 2
    together, *parts = sorted(figures["peak_memory_mb"].values(), reverse=True)
    assert together == figures["peak_memory_mb"]["together"] and min(parts) > 50
    assert not list(temporary.glob("eti-*"))
