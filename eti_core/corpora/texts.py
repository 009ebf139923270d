"""The text files of a corpus, in any format."""

from pathlib import Path

from eti_core.errors import EtiError


def read_text(path: Path) -> str:
    """The characters that offsets count: line ends as they are stored, and no byte-order mark."""
    try:
        return path.read_bytes().decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise EtiError(f"{path} is not UTF-8 text (at byte {error.start}): save it as UTF-8") from error


def text_files(folder: Path) -> list[Path]:
    if not (paths := sorted(folder.glob("*.txt"))):
        raise EtiError(f"{folder} holds no .txt file")
    return paths
