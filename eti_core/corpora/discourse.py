"""A corpus of connectives in any of the three known layouts."""

from pathlib import Path

from eti_core.corpora import gdtb, pdtb, pipe
from eti_core.errors import EtiError


def read_discourse(folder: Path) -> list[pipe.Article]:
    if (folder / pipe.TEXTS).is_dir():
        articles = pipe.read_biodrb(folder)
    elif (folder / pdtb.TEXTS).is_dir() and any(folder.rglob("*.pipe")):
        articles = pdtb.read_pdtb(folder)
    elif (folder / gdtb.TEXTS).is_dir() and (folder / gdtb.RELATIONS).is_dir():
        articles = gdtb.read_gdtb(folder)
    else:
        raise EtiError(
            f"{folder} is not laid out as BioDRB is (the folders {pipe.TEXTS} and {pipe.RELATIONS}), nor as "
            f"GDTB ({gdtb.TEXTS} and {gdtb.RELATIONS}), nor as PDTB 2.0 ({pdtb.TEXTS}, and .pipe files)"
        )
    if not any(article.connectives for article in articles):
        raise EtiError(f"{folder} marks no explicit connective")
    return articles
