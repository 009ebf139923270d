"""Time each layer beside a stock spaCy pipeline, on one core and the same abstracts, without Spark.

    python benchmarks/parse_speed.py FILE.xml.gz [--stock en_core_web_sm] [--limit 400]

Loading and XML reading are not timed. ETI is warmed up on other abstracts, so that none of its caches has
seen the timed ones. Work that layers share counts for the first that needs it. Run it on an idle machine.
"""

import json
import time
from pathlib import Path

import typer
from threadpoolctl import threadpool_limits

from draw_sample import read_abstracts
from eti_core.bundle import Bundle
from eti_core.documents import in_batches, numbered
from eti_core.layers import LAYERS, identities
from eti_core.parses.batch import Batch
from eti_core.pipeline import collector_paused, run_layers
from etl.benchmark.stock import ABSTRACTS, WARM_UP, at_best_size, time_pipelines


def main(
    file: Path, stock: str = "en_core_web_sm", limit: int = ABSTRACTS, models: Path | None = None
) -> None:
    texts = [document.text for document in read_abstracts([file])]
    warm_up, rest = texts[:WARM_UP], texts[WARM_UP:]
    sample = rest[:: max(len(rest) // limit, 1)][:limit]
    theirs = at_best_size(time_pipelines(stock, sample, 1)).cpu_seconds

    bundle = Bundle.open(models)
    steps = {layer: layer.load(bundle) if layer.name in identities(bundle) else None for layer in LAYERS}
    ours = {layer.name: 0.0 for layer in LAYERS}
    with threadpool_limits(1), collector_paused():
        run_layers(steps, Batch(numbered(warm_up)))
        for batch in map(Batch, in_batches(numbered(sample))):
            for layer, step in steps.items():
                started = time.process_time()
                run_layers({layer: step}, batch)
                ours[layer.name] += time.process_time() - started

    seconds = {"stock": theirs, **ours, "all layers": sum(ours.values())}
    milliseconds = {name: round(1000 * spent / len(sample), 2) for name, spent in seconds.items()}
    print(json.dumps({"ms_per_abstract": milliseconds, "speedup": round(theirs / seconds["all layers"], 2)}))


if __name__ == "__main__":
    typer.run(main)
