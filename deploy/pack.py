"""python deploy/pack.py eti.tar.gz [--models BUNDLE]

The libraries are copies of the installed ones, so executors run the very versions that the driver does.
conda-pack and venv-pack would take the whole environment, with torch and Spark, and no editable install.
"""

import platform
import re
import shutil
import subprocess
import sys
import tarfile
import tomllib
import venv
from collections.abc import Iterable, Iterator
from importlib import metadata, util
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import eti_core
import etl
import jobs
from eti_core.bundle import Bundle
from eti_core.errors import EtiError
from eti_core.pipeline import check
from jobs.cli.options import run_job

PROJECT = Path(__file__).resolve().parents[1] / "pyproject.toml"
PYTHON = f"{sys.version_info.major}.{sys.version_info.minor}"
SITE = Path(f"lib/python{PYTHON}/site-packages")
FROM_THE_CLUSTER = "pyspark"
"""It must match the cluster's jars, and Spark puts its own on the path."""
CERTIFICATES = (
    'import os, sys; os.environ.setdefault("SSL_CERT_FILE", os.path.join(sys.prefix, "ssl", "cacert.pem"))\n'
)
"""conda's OpenSSL looks for them where it was installed, and a driver needs them to reach NLM."""

Files = Iterator[tuple[Path, Path]]
"""Where each is now, and its place in the archive."""


def pack(
    archive: Annotated[Path, typer.Argument(dir_okay=False, help="The .tar.gz file to write.")],
    models: Annotated[
        Path | None, typer.Option(metavar="BUNDLE", help="Also pack this bundle, as the folder `models`.")
    ] = None,
    link: Annotated[
        bool,
        typer.Option(
            "--link", help="Only link to Python and the libraries: every machine has them at the same paths."
        ),
    ] = False,
) -> None:
    """Pack Python, ETI and the libraries that it needs, for spark-submit --archives."""
    if not archive.name.endswith((".tar.gz", ".tgz")):
        raise EtiError("The archive's name must end in .tar.gz, which tells Spark how to unpack it.")
    if sys.platform != "linux" and not link:
        raise EtiError("The archive runs only on the system that packs it. Run this on Linux.")
    libraries = required()
    files = [*own_files(), *(bundle_files(models) if models else ())]
    theirs = [file for library in libraries for file in library_files(library)]
    archive.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=archive.parent, prefix=".packing-") as scratch:
        prefix, draft = Path(scratch, "python").absolute(), Path(scratch, archive.name)
        if link:
            link_environment(prefix, theirs)
        else:
            install_python(prefix)
            files += theirs
        write(draft, prefix, files)
        draft.replace(archive)
    glibc = f"{platform.machine()} with glibc 2.{glibc_needed(libraries)} or later"
    needs = f"{sys.prefix} and {Path(sys.executable).resolve()}" if link else glibc
    print(
        f"Wrote {archive}: {archive.stat().st_size / 1e6:,.0f} MB, Python {PYTHON}, {len(libraries)} "
        f"libraries. Every machine needs {needs}."
    )


def required() -> list[metadata.Distribution]:
    """All that ETI needs, directly or not. An editable install's own list may be out of date."""
    found: dict[str, metadata.Distribution] = {}
    seen = set()

    def follow(needs: Iterable[str], extra: str) -> None:
        for need in map(Requirement, needs):
            name = canonicalize_name(need.name)
            if name == FROM_THE_CLUSTER or (need.marker and not need.marker.evaluate({"extra": extra})):
                continue
            try:
                found[name] = metadata.distribution(name)
            except metadata.PackageNotFoundError:
                raise EtiError(f"{name} is not installed. In ETI's folder, run: pip install .") from None
            for part in ("", *need.extras):
                if (name, part) not in seen:
                    seen.add((name, part))
                    follow(found[name].requires or (), part)

    follow(tomllib.loads(PROJECT.read_text("utf-8"))["project"]["dependencies"], "")
    return [found[name] for name in sorted(found)]


def library_files(library: metadata.Distribution) -> Files:
    if not library.read_text("RECORD") or (library.read_text("INSTALLER") or "").strip() == "conda":
        raise EtiError(
            f"{library.name} was not installed by pip, and may need files outside its folder. "
            "Pack from a new virtual environment."
        )
    for file in library.files or ():
        if file.parts[0] != ".." and file.suffix != ".pyc":
            yield from with_bytecode(Path(file.locate()), SITE / file)


def own_files() -> Files:
    """From where they are imported, which an editable install does not record."""
    for package in (eti_core, etl, jobs):
        folder = Path(package.__path__[0])
        for path in sorted(folder.rglob("*")):
            if path.is_file() and path.parent.name != "__pycache__":
                yield from with_bytecode(path, SITE / path.relative_to(folder.parent))


def with_bytecode(path: Path, place: Path) -> Files:
    """Without it, every worker would compile its imports again where the archive is read-only."""
    yield path, place
    if path.suffix == ".py" and (compiled := Path(util.cache_from_source(path))).exists():
        yield compiled, place.parent / "__pycache__" / compiled.name


def bundle_files(path: Path) -> Files:
    bundle = Bundle.open(path)
    check(bundle)
    return ((bundle.path / name, Path("models", name)) for name in bundle.files())


def install_python(prefix: Path) -> None:
    """conda-forge's interpreter runs from any folder, with the system libraries that it brings."""
    conda = next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None)
    if not conda:
        raise EtiError("Packing an interpreter needs micromamba, mamba or conda. Or give --link.")
    command = [conda, "create", "--quiet", "--yes", "--prefix", str(prefix)]
    command += ["--override-channels", "--channel", "conda-forge", f"python={PYTHON}"]
    if subprocess.run(command, stdout=sys.stderr).returncode:
        raise EtiError(f"{conda} could not install Python {PYTHON}.")
    shutil.rmtree(prefix / SITE)  # Its pip and setuptools would mix with the versions that are packed.
    (prefix / SITE).mkdir()
    (prefix / SITE / "certificates.pth").write_text(CERTIFICATES)


def link_environment(prefix: Path, files: Iterable[tuple[Path, Path]]) -> None:
    """A virtual environment that sees these libraries and no others."""
    venv.create(prefix, symlinks=True)
    tops = {}
    for path, place in files:
        top, *within = place.relative_to(SITE).parts
        tops[top] = Path(*path.parts[: len(path.parts) - len(within)])
    for top, path in tops.items():
        (prefix / SITE / top).symlink_to(path)


def write(archive: Path, prefix: Path, files: Iterable[tuple[Path, Path]]) -> None:
    """Links within `prefix` stay links. Any among `files` would lead nowhere on another machine."""

    def for_any_user(entry: tarfile.TarInfo) -> tarfile.TarInfo:
        entry.mode = 0o755 if entry.mode & 0o100 else 0o644
        entry.uid, entry.gid, entry.uname, entry.gname = 0, 0, "", ""
        return entry

    with tarfile.open(archive, "w:gz", compresslevel=3, format=tarfile.GNU_FORMAT) as tar:
        tar.add(prefix, ".", filter=for_any_user)
        for path, place in files:
            tar.add(path.resolve(), place, filter=for_any_user)


def glibc_needed(libraries: Iterable[metadata.Distribution]) -> int:
    """The minor version. A library that was compiled here needs this machine's."""
    needs = [17]
    for library in libraries:
        wheel = library.read_text("WHEEL") or ""
        if "-linux_" in wheel:
            needs.append(int(platform.libc_ver()[1].split(".")[1]))
        needs.append(min(map(int, re.findall(r"manylinux_2_(\d+)", wheel)), default=0))
    return max(needs)


if __name__ == "__main__":
    run_job(pack)
