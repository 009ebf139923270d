"""Results of slow steps, kept on disk so that a repeated command goes on where it stopped."""

import hashlib
import json
import re
import tempfile
from collections.abc import Callable
from dataclasses import asdict, is_dataclass
from pathlib import Path
from typing import Any

from eti_core.errors import EtiError

RESULT = "result.json"


def fingerprint(inputs: object) -> str:
    """A hash of JSON values, dataclasses and sets. A `Path` stands for its file's bytes, not its name."""
    return hashlib.sha256(json.dumps(inputs, sort_keys=True, default=_plain).encode()).hexdigest()[:16]


def _plain(value: object) -> object:
    if is_dataclass(value) and not isinstance(value, type):
        return asdict(value)
    if isinstance(value, set | frozenset):
        return sorted(value)
    if isinstance(value, Path):
        with value.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    raise TypeError(f"a {type(value).__name__} has no fingerprint")


class Steps:
    """A folder for each finished step, named for the step and for all that its result depends on.

    So other inputs or settings make a new step, and never meet an old result. A step's folder
    appears whole or not at all.
    """

    def __init__(self, root: Path, announce: Callable[[str], None] = lambda name: None) -> None:
        self.root, self.announce = root, announce

    def folder(self, name: str, inputs: object, write: Callable[[Path], object]) -> Path:
        """The folder that `write` fills, unless an earlier run has."""
        finished = self.root / f"{re.sub(r'[^a-z0-9]+', '-', name.lower())}-{fingerprint([name, inputs])}"
        if not finished.exists():
            self.announce(name)
            self.root.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(prefix=".draft-", dir=self.root) as scratch:
                draft = Path(scratch) / "step"
                draft.mkdir()
                write(draft)
                # Another run may have finished the same step meanwhile.
                if not finished.exists():
                    draft.rename(finished)
        return finished

    def value(self, name: str, inputs: object, compute: Callable[[], object]) -> Any:
        """What `compute` returns, as JSON gives it back: the same on a first run and on a resumed one."""
        folder = self.folder(name, inputs, lambda draft: (draft / RESULT).write_text(json.dumps(compute())))
        try:
            return json.loads((folder / RESULT).read_bytes())
        except (OSError, ValueError) as error:
            raise EtiError(f"{folder} is damaged: delete it, and the step runs again") from error
