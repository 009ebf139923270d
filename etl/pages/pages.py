"""Self-contained HTML pages."""

from dataclasses import asdict

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from eti_core.errors import EtiError
from etl.console.visible import visible
from etl.errors import why_unwritable
from etl.files.storage import Storage
from etl.pages import labels
from etl.pages.citation import Citation
from etl.pages.claims import Worded, distinct, worded_claims
from etl.pages.findings import Findings
from etl.pages.overview import Overview
from etl.pages.passages import UNDRAWN, marks_of, passages_of

TEMPLATES = Environment(
    loader=PackageLoader("etl.pages"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    finalize=lambda value: (
        visible(value) if isinstance(value, str) and not isinstance(value, Markup) else value
    ),
)
TEMPLATES.globals |= {"labels": labels, "plain": Worded.plain, "frame": "page.html", "urls": None}
"""`eti serve` puts the same pages in its own `frame`, and links them with its `urls`."""
TEMPLATES.filters["number"] = "{:,}".format


def abstract_page(citation: Citation) -> str:
    return TEMPLATES.get_template("abstract.html").render(abstract_context(citation))


def abstract_context(citation: Citation) -> dict[str, object]:
    findings = Findings(citation)
    mentions = [mark for mark in marks_of(citation) if mark.style not in UNDRAWN]
    drawing = {
        "marks": [
            {key: getattr(mark, key) for key in ("id", "style", "label", "doubts")} for mark in mentions
        ],
        "arcs": [asdict(arc) for arc in findings.arcs()],
    }
    return {
        "citation": citation,
        "claims": distinct(worded_claims(citation)),
        "passages": passages_of(citation),
        "findings": findings,
        "drawing": drawing,
    }


def overview_page(overview: Overview) -> str:
    return TEMPLATES.get_template("overview.html").render(overview=overview, **vars(overview))


def save(page: str, location: str) -> None:
    """To a file or an `s3://` URL."""
    try:
        Storage.at(location).write("", page.encode())
    except OSError as error:
        raise EtiError(f"Cannot write '{location}': {why_unwritable(error)}. Choose another file.") from error
