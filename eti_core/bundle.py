"""A model bundle: a manifest, and a folder of weights for each model."""

import hashlib
import json
import shutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

from eti_core.corpora.sources import Source
from eti_core.errors import EtiError

FORMAT_VERSION = 1
MANIFEST = "manifest.json"
SHIPPED = Path(__file__).with_name("models")
SHIPPED_NAME = "@shipped"
# The newest version of each model's feature code. It rises with any change to what the weights are applied
# to, and the code of every earlier version stays.
FEATURE_VERSIONS = {"parser": 1, "embeddings": 1, "triggers": 2, "connectives": 2, "events": 1, "senses": 1}
EXTRACTION_MODELS = ("triggers", "connectives")
# A bundle still runs where one of these is missing or stale. What it would have filled stays empty.
OPTIONAL_MODELS = {"events": "eti train events", "senses": "eti train connectives"}


@dataclass(frozen=True)
class Model:
    """One model's entry in the manifest."""

    feature_version: int
    checksums: dict[str, str]
    trained_with: dict[str, str]
    labels: list[str]
    training_data: list[dict[str, Any]]
    details: dict[str, Any]
    scores: dict[str, Any] = field(default_factory=dict)

    @property
    def identity(self) -> str:
        """Covers all that decides the model's output, and nothing that only describes it."""
        return _digest([self.feature_version, self.checksums, self.trained_with])


@dataclass(frozen=True)
class Bundle:
    path: Path
    models: Mapping[str, Model]

    @classmethod
    def open(cls, path: Path | None = None) -> Self:
        """Read the manifest at `path`, or that of the bundle in the package."""
        path = SHIPPED if path is None or str(path) == SHIPPED_NAME else path
        if not (path / MANIFEST).is_file():
            raise EtiError(f"{path} is not a model bundle: it has no {MANIFEST}")
        try:
            manifest = json.loads((path / MANIFEST).read_bytes())
            if manifest["format_version"] != FORMAT_VERSION:
                raise EtiError(
                    f"the bundle {path} has format version {manifest['format_version']}, and this release "
                    f"reads version {FORMAT_VERSION}: upgrade ETI"
                )
            entries = {name: entry["model"] for name, entry in manifest["models"].items()}
            return cls(path, {name: Model(**entry) for name, entry in entries.items()})
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise EtiError(f"{path / MANIFEST} is not the manifest of a model bundle ({error!r})") from error

    @classmethod
    def for_training(cls, out: Path, models: Path | None = None) -> Self:
        """Open `out`, which starts as a copy of `models` if it is new."""
        if not (out.exists() and any(out.iterdir())):
            source = cls.open(models)
            for name in source.models:
                source._check_files(name)
            for name in source.files():
                (out / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(source.path / name, out / name)
        return cls.open(out)

    @property
    def parser_id(self) -> str:
        return self._model("parser").identity

    @property
    def extractor_id(self) -> str:
        names = [*EXTRACTION_MODELS, *filter(self.has, OPTIONAL_MODELS)]
        return _digest([self._model(name).identity for name in names])

    def has(self, name: str) -> bool:
        """Whether the model is there, and not stale."""
        return name in self.models and name not in self.stale()

    def notices(self) -> list[str]:
        """What a user should be told before the bundle runs."""
        return [
            f"The {name} model in {self.path} is stale, so no {name} are found: run `{command}` again."
            for name, command in OPTIONAL_MODELS.items()
            if name in self.stale()
        ]

    def files(self) -> list[str]:
        """Every file, relative to `path`. The manifest is last, so that a copy cut short has none."""
        return [f"{name}/{file}" for name, model in self.models.items() for file in model.checksums] + [
            MANIFEST
        ]

    def check(self) -> None:
        """Refuse a bundle that cannot run the whole pipeline."""
        for name in dict.fromkeys(["parser", *EXTRACTION_MODELS, *self.models]):
            if name in OPTIONAL_MODELS and not self.has(name):
                self._check_files(name)
                continue
            self._check_model(name)
            if name in FEATURE_VERSIONS:
                self._check_features(name, FEATURE_VERSIONS[name])

    def folder(self, name: str, feature_version: int) -> Path:
        """The weights of a model, for feature code that knows every version up to the given one."""
        self._check_model(name)
        self._check_features(name, feature_version)
        return self.path / name

    def with_model(
        self,
        name: str,
        save: Callable[[Path], object],
        *,
        feature_version: int,
        depends_on: Sequence[str] = (),
        labels: Sequence[str] = (),
        training_data: Sequence[Source] = (),
        details: Mapping[str, Any] | None = None,
    ) -> Self:
        """Replace a model on disk by the files that `save` writes into the folder that it is given."""
        with TemporaryDirectory(dir=self.path, prefix=".saving-") as scratch:
            new = Path(scratch, "new")
            new.mkdir()
            save(new)
            files = sorted(path.relative_to(new).as_posix() for path in new.rglob("*") if path.is_file())
            model = Model(
                feature_version,
                checksums={file: _checksum(new / file) for file in files},
                trained_with={other: self._model(other).identity for other in depends_on},
                labels=list(labels),
                training_data=[asdict(source) for source in training_data],
                details=dict(details or {}),
            )
            if (self.path / name).exists():
                (self.path / name).rename(Path(scratch, "old"))
            new.rename(self.path / name)
            return self._with_entry(name, model)

    def with_scores(self, name: str, measure: str, scores: Mapping[str, Any]) -> Self:
        model = self._model(name)
        return self._with_entry(name, replace(model, scores={**model.scores, measure: dict(scores)}))

    def stale(self) -> list[str]:
        """The models that were trained with another model than the one now beside them."""
        current = {(name, model.identity) for name, model in self.models.items()}
        return sorted(name for name, model in self.models.items() if model.trained_with.items() - current)

    def _model(self, name: str) -> Model:
        if name not in self.models:
            raise EtiError(f"the bundle {self.path} has no {name} model: add one with `{_command(name)}`")
        return self.models[name]

    def _check_model(self, name: str) -> None:
        if name in self.stale():
            raise EtiError(
                f"the {name} model in {self.path} is stale, because a model that it was trained with has "
                f"changed: run `{_command(name)}` again"
            )
        self._check_files(name)

    def _check_files(self, name: str) -> None:
        for file, expected in self._model(name).checksums.items():
            path = self.path / name / file
            if not path.is_file() or _checksum(path) != expected:
                raise EtiError(f"{path} is missing or does not match its checksum: copy the bundle again")

    def _check_features(self, name: str, version: int) -> None:
        if (found := self.models[name].feature_version) > version:
            raise EtiError(
                f"the {name} model in {self.path} needs version {found} of its features, and this release "
                f"has version {version}: upgrade ETI"
            )

    def _with_entry(self, name: str, model: Model) -> Self:
        bundle = replace(self, models={**self.models, name: model})
        manifest = {
            "format_version": FORMAT_VERSION,
            "terms": bundle._terms(),
            "models": {
                name: {"identity": model.identity, "stale": name in bundle.stale(), "model": asdict(model)}
                for name, model in bundle.models.items()
            },
        }
        draft = self.path / f".{MANIFEST}"
        draft.write_text(json.dumps(manifest, indent=2, ensure_ascii=False) + "\n", encoding="utf-8")
        draft.replace(self.path / MANIFEST)
        return bundle

    def _terms(self) -> str:
        terms = "Each model is subject to the licences of its training data."
        sources = (source for model in self.models.values() for source in model.training_data)
        if restricted := sorted({f"{s['name']} ({s['licence']})" for s in sources if "-NC" in s["licence"]}):
            terms += (
                f" Models trained on {', '.join(restricted)} are for non-commercial use only. For other "
                "uses, run `eti train` on corpora that allow it: see docs/models.md in ETI's repository."
            )
        return terms


def _command(name: str) -> str:
    return OPTIONAL_MODELS.get(name, f"eti train {name}")


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]
