"""NumPy's `.npz` files, read so that damage always shows."""

import zlib
from io import BytesIO
from pathlib import Path
from zipfile import BadZipFile, ZipFile

import numpy as np
from numpy.typing import NDArray


def read_npz(path: Path) -> dict[str, NDArray]:
    """Damage is a `ValueError`. `np.load` would trust an array's header before its checksum was known."""
    content = BytesIO(path.read_bytes())
    try:
        with ZipFile(content) as archive:
            members = {name.removesuffix(".npy"): archive.read(name) for name in archive.namelist()}
    except (BadZipFile, EOFError, OSError, RuntimeError, zlib.error) as error:
        raise ValueError(error) from error
    return {name: np.lib.format.read_array(BytesIO(member)) for name, member in members.items()}
