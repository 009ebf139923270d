"""The time and memory of a driver and of all the processes that it starts."""

import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from threading import Event, Lock, Thread
from typing import Self

import psutil

SECONDS_PER_SAMPLE = 0.25
SAMPLES_PER_CENSUS = 8
"""Finding the descendants reads every process of the machine, which is too dear to do each time."""


@dataclass
class Spent:
    seconds: float = 0
    cpu_seconds: float = 0

    def __add__(self, other: "Spent") -> "Spent":
        return Spent(self.seconds + other.seconds, self.cpu_seconds + other.cpu_seconds)


@dataclass
class Peaks:
    """Resident memory, in MB."""

    driver: int = 0
    jvm: int = 0
    largest_worker: int = 0
    together: int = 0
    """At one moment. A page that processes share counts for each."""


class Meter:
    """Samples a process, or this one, and its descendants while it is entered."""

    def __init__(self, pid: int | None = None) -> None:
        self.spent: defaultdict[str, Spent] = defaultdict(Spent)
        self.peaks = Peaks()
        self._driver = psutil.Process(pid)
        self._roles = {self._driver: "driver"}
        self._cpu_seconds: dict[psutil.Process, float] = {}
        self._lock, self._finished = Lock(), Event()

    def __enter__(self) -> Self:
        self._finished.clear()
        self._sampler = Thread(target=self._keep_sampling, daemon=True)
        self._sampler.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._finished.set()
        self._sampler.join()

    @contextmanager
    def watch(self, name: str) -> Iterator[None]:
        """Add what the body takes to `spent[name]`."""
        cpu_seconds, started = self._sample(), time.monotonic()
        yield
        self.spent[name] += Spent(time.monotonic() - started, self._sample() - cpu_seconds)

    def _keep_sampling(self) -> None:
        samples = 0
        while not self._finished.wait(SECONDS_PER_SAMPLE):
            self._sample(census=samples % SAMPLES_PER_CENSUS == 0)
            samples += 1

    def _sample(self, census: bool = True) -> float:
        """The CPU seconds so far. A process that has ended counts as it was last seen."""
        with self._lock:
            if census:
                self._find_descendants()
            together = 0
            for process, role in self._roles.items():
                with suppress(psutil.Error):
                    times, resident = process.cpu_times(), process.memory_info().rss // 1_000_000
                    self._cpu_seconds[process] = times.user + times.system
                    setattr(self.peaks, role, max(getattr(self.peaks, role), resident))
                    together += resident
            self.peaks.together = max(self.peaks.together, together)
            return sum(self._cpu_seconds.values())

    def _find_descendants(self) -> None:
        self._roles = {self._driver: "driver"}
        with suppress(psutil.Error):
            for process in self._driver.children(recursive=True):
                with suppress(psutil.Error):
                    if not _is_java(process):
                        self._roles[process] = "largest_worker"
                    # A fork of the JVM that has yet to start its own program shows all the JVM's memory.
                    elif not _is_java(psutil.Process(process.ppid())):
                        self._roles[process] = "jvm"


def _is_java(process: psutil.Process) -> bool:
    return Path(process.exe()).name == "java"
