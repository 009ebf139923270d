"""What the scripts here share: a command's time and memory, from start to exit."""

import json
import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

from etl.benchmark.meter import Meter, Peaks

ETI = (sys.executable, "-m", "jobs.cli")


@dataclass(frozen=True)
class Cost:
    seconds: float
    peak_memory_mb: Peaks


def timed(*command: object, **environment: str) -> Cost:
    started = time.monotonic()
    process = subprocess.Popen(list(map(str, command)), env=os.environ | environment, stdout=sys.stderr)
    with Meter(process.pid) as meter:
        if process.wait():
            sys.exit(f"This failed: {process.args}")
    return Cost(time.monotonic() - started, meter.peaks)


def counts(warehouse: Path | str) -> dict[str, int]:
    """Of the last run."""
    return json.loads(subprocess.check_output([*ETI, "status", warehouse, "--json"]))["last_run"]["counts"]
