"""Runs the steps of a recipe that have not yet been done with today's inputs, settings and earlier steps."""

import json
import shlex
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from glob import iglob
from pathlib import Path
from typing import Any
from uuid import uuid4

from filelock import FileLock, Timeout

import eti_core
from eti_core.bundle import FORMAT_VERSION, MANIFEST, Bundle
from eti_core.errors import EtiError
from eti_core.reproduction.steps import fingerprint
from etl.console.progress import note
from jobs.build_bundle.recipe import BUNDLE, SCRATCH, Command, Step
from jobs.cli import main

SOURCE = Path(eti_core.__file__).parent


class Build:
    """Its record of the finished steps lies beside the bundle, which so holds nothing but models."""

    def __init__(self, steps: Sequence[Step], data: Path, bundle: Path) -> None:
        self.steps, self.data, self.bundle = steps, data, bundle.resolve()
        self.folder = self.bundle.with_name(f"{self.bundle.name}.build")
        self._record = self.folder / "finished.json"
        self._finished: dict[str, Any] = {}
        self._contents = cache(_contents)
        inputs = {data / word for s in steps for c in s.commands for word in c if isinstance(word, Path)}
        if missing := sorted(str(path.relative_to(data)) for path in inputs if not path.exists()):
            raise EtiError(f"{data} lacks {', '.join(missing)}: docs/models.md says what goes there")

    def describe(self) -> None:
        for step in self._to_do():
            self._finished.pop(step.name, None)
            for command in step.commands:
                print(shlex.join(["eti", *self._words(step, command)]))

    def run(self) -> None:
        with self._alone():
            self._start_bundle()
            for step in self._to_do():
                self._run(step)
        print(f"All {len(self.steps)} steps are done. The bundle is in {self.bundle}.")

    def _start_bundle(self) -> None:
        """It starts empty, where `eti train` would copy the shipped models, so that none of those remains."""
        self.bundle.mkdir(exist_ok=True)
        if not any(self.bundle.iterdir()):
            (self.bundle / MANIFEST).write_text(json.dumps({"format_version": FORMAT_VERSION, "models": {}}))
        Bundle.open(self.bundle).check_writable()

    def _to_do(self) -> Iterator[Step]:
        """Each step is judged when its turn comes, since it depends on what was done before it."""
        try:
            self._finished = json.loads(self._record.read_bytes()) if self._record.exists() else {}
        except ValueError as error:
            raise EtiError(f"{self._record} is damaged: delete it, and every step runs again") from error
        for step in self.steps:
            done = self._finished.get(step.name, {})
            if (done.get("from"), done.get("made")) != (self._origin(step), self._made(step)):
                yield step

    def _run(self, step: Step) -> None:
        note(f"Step {self.steps.index(step) + 1} of {len(self.steps)}: {step.name}")
        self._finished.pop(step.name, None)
        self._save()
        origin, scratch = self._origin(step), self._scratch(step)
        for leftover in {*self.folder.glob("scratch-*"), *self.bundle.glob(".saving-*")} - {scratch}:
            shutil.rmtree(leftover)
        for command in step.commands:
            _eti(self._words(step, command))
        # A model that comes out the same has still lost its scores, so each run of a step counts as new.
        self._finished[step.name] = {"from": origin, "made": self._made(step), "run": uuid4().hex}
        self._save()
        shutil.rmtree(scratch, ignore_errors=True)

    def _origin(self, step: Step) -> str:
        """A hash of all that decides the step's result."""
        commands = [
            [[str(w), self._contents(self.data / w)] if isinstance(w, Path) else w for w in command]
            for command in step.commands
        ]
        code = [self._contents(SOURCE / part) for part in step.code]
        return fingerprint([commands, code, [self._finished.get(name) for name in step.after]])

    def _made(self, step: Step) -> list[str] | None:
        """The identities of the step's models, if the bundle has them all, whole."""
        try:
            bundle = Bundle.open(self.bundle)
            bundle.check_files(*step.makes)
        except EtiError:
            return None
        return [bundle.models[name].identity for name in step.makes]

    def _scratch(self, step: Step) -> Path:
        return self.folder / f"scratch-{self._origin(step)}"

    def _words(self, step: Step, command: Command) -> list[str]:
        places = {BUNDLE: self.bundle, SCRATCH: self._scratch(step)}
        return [str(self.data / w if isinstance(w, Path) else places.get(w, w)) for w in command]

    def _save(self) -> None:
        draft = self._record.with_suffix(".draft")
        draft.write_text(json.dumps(self._finished, indent=2) + "\n")
        draft.replace(self._record)

    @contextmanager
    def _alone(self) -> Iterator[None]:
        self.folder.mkdir(parents=True, exist_ok=True)
        try:
            held = FileLock(self.folder / "lock").acquire(blocking=False)
        except Timeout as error:
            raise EtiError(f"another run is building {self.bundle}: wait for it to end") from error
        with held:
            yield


def _contents(path: Path) -> str:
    """A hash of a file, or of the names and bytes of a folder's visible files."""
    if path.is_file():
        return fingerprint(path)
    # Unlike `Path.rglob`, this follows links to folders, as the corpora's readers do.
    found = {name: path / name for name in iglob("**", root_dir=path, recursive=True)}  # noqa: PTH207
    return fingerprint({name: f for name, f in found.items() if f.is_file() and f.suffix != ".pyc"})


def _eti(words: list[str]) -> None:
    """In this process, so that the libraries are imported, and Spark is started, only once."""
    try:
        main(words)
    except SystemExit as end:
        if end.code:
            raise
