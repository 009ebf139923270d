"""Time the connective model beside a stock spaCy pipeline, on one core and the same abstracts.

    python benchmarks/connective_speed.py FILE.xml.gz [--stock en_core_web_sm] [--limit 400]

The two take turns at each batch, so that a busy machine slows both alike. The model starts from stored
parses, and is charged for decoding their words, which it shares with the other models in a real run.
"""

import json
import time
from pathlib import Path

import spacy
import typer
from threadpoolctl import threadpool_limits

from eti_core.bundle import Bundle
from eti_core.connectives.model import ConnectiveModel
from eti_core.documents import Document
from eti_core.parses import Parses
from eti_core.parsing.parser import DOCUMENTS_PER_BATCH, Parser
from etl.readers import read_records
from etl.readers.records import Citation


def main(file: Path, stock: str = "en_core_web_sm", limit: int = 400, models: Path | None = None) -> None:
    with file.open("rb") as stream:
        records = read_records(file.name, stream)
        texts = [f"{r.title}\n{r.abstract}" for r in records if isinstance(r, Citation) and r.abstract]
    sample, bundle = texts[:: max(len(texts) // limit, 1)][:limit], Bundle.open(models)
    nlp, parser, model = spacy.load(stock), Parser.load(bundle), ConnectiveModel.load(bundle)
    stock_seconds = our_seconds = 0.0
    with threadpool_limits(1):
        nlp(texts[-1])
        for start in range(0, len(sample), DOCUMENTS_PER_BATCH):
            batch = sample[start : start + DOCUMENTS_PER_BATCH]
            parsed = parser.parse([Document(number, text) for number, text in enumerate(batch)])
            started = time.process_time()
            list(nlp.pipe(batch, batch_size=16))
            between = time.process_time()
            model.predict(Parses(parsed.sentences, parsed.entities))
            stock_seconds += between - started
            our_seconds += time.process_time() - between
    totals = {"stock": stock_seconds, "connectives": our_seconds}
    scores = {name: round(1000 * seconds / len(sample), 2) for name, seconds in totals.items()}
    print(
        json.dumps(
            {"ms_per_abstract": scores, "where_stock_takes_50": round(50 * our_seconds / stock_seconds, 2)}
        )
    )


if __name__ == "__main__":
    typer.run(main)
