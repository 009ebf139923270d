"""From what a user calls a concept, such as `tau`, to its identifier."""

import re
from collections import Counter, defaultdict
from dataclasses import replace
from difflib import get_close_matches
from functools import cached_property, lru_cache
from itertools import islice
from typing import TYPE_CHECKING

from eti_core.bundle import MANIFEST
from eti_core.errors import EtiError
from eti_core.tables import CONCEPTS, MENTIONS, rows_of
from eti_core.vocabulary.keys import INNER_CAPITAL, casing, key
from etl.console.progress import note
from etl.console.visible import visible
from etl.files import parquet
from etl.warehouse.snapshot import Warehouse

if TYPE_CHECKING:
    from eti_core.vocabulary.model import Sense, Vocabulary

PREFIXES = {"NCBIGENE": "NCBIGene", "NCBITAXON": "NCBITaxon", "ENSEMBL": "Ensembl"}
PREFIXES |= dict.fromkeys(["UNIPROT", "UNIPROTKB"], "UniProt")
"""Those that are not written in capitals."""
OFTEN_LEFT_OUT = ("Ensembl", "UniProt", "MESH")
VERSION = re.compile(r"\.\d+$")
VARIANT = re.compile(r"(?:dbSNP:)?(rs\d+)|(\S+)(#[a-z]\.\S+)", re.IGNORECASE)
"""Variants have identifiers, but are in no vocabulary."""
SAMPLED_MENTIONS = 2_000_000
"""Enough to tell what a name mostly means, and few enough to read in seconds."""
NAMES_REMEMBERED = 100_000
SHOWN = 4
NO_VOCABULARY = (
    "This warehouse has no concepts, because its models have no vocabulary. "
    "To give it the shipped ones: eti run --out WAREHOUSE --models @shipped"
)


class ConceptFinder:
    """Looks names up in the warehouse's own vocabulary and mentions, which are read on first use."""

    def __init__(self, warehouse: Warehouse) -> None:
        self._warehouse = warehouse
        self._remembered = lru_cache(NAMES_REMEMBERED)(self._find)

    def require(self, name: str) -> str:
        if identifier := self.find(name):
            return identifier
        guesses = self._describe(self._similar(key(name))) if key(name) else ""
        advice = f"Did you mean {guesses}?" if guesses else "The table concepts lists the names and synonyms."
        raise EtiError(visible(f"No concept has the name or identifier {name!r}. {advice}"))

    def find(self, name: str, only_genes: bool = False) -> str | None:
        """`name` may also be an identifier, ETI's own or one that `concepts.xrefs` lists."""
        return self._remembered(name.strip(), only_genes)

    def find_gene(self, name: str) -> str | None:
        return self.find(f"NCBIGene:{name.strip()}" if name.strip().isdecimal() else name, only_genes=True)

    def _find(self, name: str, only_genes: bool) -> str | None:
        def wanted(*identifiers: str) -> list[str]:
            concepts = filter(None, map(self._vocabulary.concept, identifiers))
            return list(dict.fromkeys(c.id for c in concepts if c.type == "Gene" or not only_genes))

        prefix, colon, accession = name.partition(":")
        if found := wanted(name, PREFIXES.get(prefix.upper(), prefix.upper()) + colon + accession):
            return found[0]
        if not only_genes and (variant := VARIANT.fullmatch(name)):
            if variant[1]:
                return f"dbSNP:{variant[1].lower()}"
            gene = self.find(variant[2], only_genes=True)
            return gene and gene + variant[3]
        senses = [sense for sense in self._vocabulary.senses(name) if wanted(sense.id)]
        if senses and _is_plain(name, senses, only_genes):
            return senses[0].id
        used = (id for id, _ in self._usage.get(key(name), Counter[str]()).most_common())
        meanings = wanted(*used, *(sense.id for sense in senses))
        if len(meanings) > 1:
            best, others = self._describe(meanings[:1]), self._describe(meanings[1:])
            note(visible(f"Taking {name!r} for {best}, not {others}."))
        # Only now, because symbols such as P2RY12 have the shape of an accession.
        meanings = meanings or wanted(*(f"{prefix}:{VERSION.sub('', name)}" for prefix in OFTEN_LEFT_OUT))
        return meanings[0] if meanings else None

    def _similar(self, wanted: str) -> list[str]:
        """The concepts of the names that hold this key, or else nearly are it, the most mentioned first."""
        keys = [used for used in self._usage if wanted in used]
        totals = Counter[str]()
        for used in keys or get_close_matches(wanted, self._usage, cutoff=0.8):
            totals.update(self._usage[used])
        return [id for id, _ in totals.most_common()]

    def _describe(self, identifiers: list[str]) -> str:
        concepts = islice(filter(None, map(self._vocabulary.concept, identifiers)), SHOWN)
        return " or ".join(f"{concept.name} ({concept.id})" for concept in concepts)

    @cached_property
    def _usage(self) -> dict[str, Counter[str]]:
        """By the key of a name, how often the citations with the highest PMIDs mean each concept by it."""
        columns, sample, size = ["concept_id", "text"], [], 0
        blocks = reversed(self._warehouse.blocks(MENTIONS))
        for rows in (rows for n in blocks for rows in self._warehouse.scan(MENTIONS, n, columns=columns)):
            sample.append(rows.drop_null())
            if (size := size + len(rows)) >= SAMPLED_MENTIONS:
                break
        mentions = parquet.gather(sample, MENTIONS.empty.select(columns).schema)
        counts = mentions.group_by(columns, use_threads=False).aggregate([([], "count_all")])
        usage = defaultdict[str, Counter[str]](Counter)
        for id, text, count in rows_of(counts, *columns, "count_all"):
            usage[key(text)][id] += count
        return usage

    @cached_property
    def _vocabulary(self) -> "Vocabulary":
        # Imported here, so that a query that names no concept starts sooner.
        from eti_core.vocabulary.model import MODEL, Vocabulary
        from etl.warehouse.models import opened

        manifest = self._warehouse.manifest
        if not (manifest.models and self._warehouse.files(CONCEPTS)):
            raise EtiError(NO_VOCABULARY)
        # From S3, the other models would be downloaded for nothing.
        files = [name for name in manifest.models.files if name == MANIFEST or name.startswith(f"{MODEL}/")]
        manifest = manifest.model_copy(update={"models": manifest.models.model_copy(update={"files": files})})
        with opened(replace(self._warehouse, manifest=manifest)) as bundle:
            return Vocabulary.load(bundle)


def _is_plain(name: str, senses: "list[Sense]", only_genes: bool) -> bool:
    """Whether the vocabulary settles it. An abbreviation, such as PS1, is often not what is listed for it."""
    best, rivals = senses[0], [sense for sense in senses if sense.id != senses[0].id]
    if rivals and rivals[0].kind == best.kind:
        return False
    if best.kind in ("own", "curated") or (best.kind == "symbol" and (only_genes or best.spelling == name)):
        return True
    return casing(name) != INNER_CAPITAL and (not rivals or (best.kind == "name" and best.spelling == name))
