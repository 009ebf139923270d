"""Who made the known corpora, and on what terms, for a bundle's manifest."""

import re
from dataclasses import dataclass, replace
from pathlib import Path


@dataclass(frozen=True)
class Source:
    name: str
    credit: str = "unknown"
    licence: str = "unknown"
    part: str = ""

    @property
    def title(self) -> str:
        return f"{self.name} {self.part}".strip()


MEDLINE = Source("Medline", "U.S. National Library of Medicine", "NLM's terms and conditions")

_BY_FOLDER_NAME = {
    "anatem": Source("AnatEM", "Pyysalo and Ananiadou 2013", "CC BY-SA 3.0"),
    "bc2gm": Source("BC2GM", "BioCreative II", "public domain"),
    "biodrb": Source("BioDRB", "Prasad et al. 2011", "no stated restriction"),
    "cg": Source("Cancer Genetics 2013", "Pyysalo et al. 2013", "CC BY-SA 3.0"),
    "craft": Source("CRAFT", "University of Colorado", "CC BY 3.0"),
    "gdtb": Source("GDTB", "Liu et al. 2024", "CC BY 4.0; some texts CC BY-NC-SA"),
    "linnaeus": Source("LINNAEUS", "Gerner et al. 2010", "CC BY 4.0"),
    "mlee": Source("MLEE", "Pyysalo et al. 2012", "CC BY-NC-SA 3.0"),
    "pdtb": Source("PDTB", "Prasad et al. 2008", "LDC licence"),
}


_SPLITS = {"dev", "devel", "development", "full", "standoff", "test", "train"}


def identify(corpus: Path) -> Source:
    """Recognise a corpus by the name of the folder that holds its splits, as in `MLEE-1.0.2/train`."""
    folders = corpus.resolve().parts
    depth = max(depth for depth, folder in enumerate(folders) if folder.lower() not in _SPLITS)
    name, part = folders[depth], "/".join(folders[depth + 1 :])
    without_version = re.sub(r"[-_]v?\d.*", "", name.lower())
    return replace(_BY_FOLDER_NAME.get(without_version, Source(name)), part=part)
