"""MeSH files proteins among its chemicals. Here they give their names to the gene or family, and go."""

import re
from collections import defaultdict

from eti_core.vocabulary.draft import Draft, Entry, Namesakes, only
from eti_core.vocabulary.keys import key
from eti_core.vocabulary.model import AMYLOID_BETA

_PROTEINS = ("D08.811", "D08.244", "D12.776")
_PEPTIDES = (*_PROTEINS, "D12.644", "D06.472", "D23")
_DRUGS = ("D12.776.124.486.485.114", "D12.776.124.790.651.114", "D12.776.377.715.548.114", "D12.776.828")
"""Antibodies and recombinant proteins."""
_OF_MAMMAL = re.compile(r"(.+?)(?: (?:protein|microRNA|(?:long )?non-?coding RNA))?, (human|mouse|rat)")
_OF_ANY_SPECIES = re.compile(r".+ (protein|microRNA|RNA), .+")
_AMYLOID = re.compile(r"(abeta|amyloidbeta|betaamyloid)(protein|peptide|polypeptide)?(\d*)")
_AMYLOID_LENGTHS = ("", "40", "42", " 1-40", " 1-42", " 25-35")
_VAGUE = {"protein", "factor", "receptor", "kinase", "type", "subunit", "alpha", "beta", "family", "binding"}


def link_proteins(draft: Draft) -> None:
    _unite_amyloid_beta(draft)
    genes = draft.having(("HGNC:", "FPLX:"))
    official, called = Namesakes(genes, ("symbol", "name", "curated")), Namesakes(genes)
    _link_other_proteins(draft, official, called, _link_by_species(draft, official, called))
    for gene in draft.having(("HGNC:", "FPLX:", "NCBIGene:")):  # The sources confuse it with its precursor.
        gene.spellings = {name: kind for name, kind in gene.spellings.items() if not _is_amyloid_beta(name)}


def _link_by_species(draft: Draft, official: Namesakes, called: Namesakes) -> dict[str, list[Entry]]:
    """Merges records such as `TP53 protein, human`, and returns the human genes under each descriptor."""
    filed: defaultdict[str, list[Entry]] = defaultdict(list)
    for record in draft.having("MESH:C", "Chemical"):
        if named := _OF_MAMMAL.fullmatch(record.name):
            symbol = re.sub(r"^MIRN-?", "MIR", named[1].upper())
            if gene := draft.symbols.get(symbol) or official.get(symbol) or called.get(symbol):
                for heading in record.parents if named[2] == "human" else []:
                    filed[heading].append(gene)
                record.spellings = {_OF_MAMMAL.sub(r"\1", name): "synonym" for name in record.spellings}
                draft.merge(record, gene, "synonym" if named[2] == "human" else "ortholog")
    return filed


def _link_other_proteins(
    draft: Draft, official: Namesakes, called: Namesakes, filed: dict[str, list[Entry]]
) -> None:
    """One that is no gene's stays a chemical if it is a descriptor, a peptide or a drug."""
    branches = {number.rpartition(".")[0] for trees in draft.trees.values() for number in trees}
    for record in draft.having("MESH:", "Chemical"):
        if record.id == AMYLOID_BETA:
            continue
        own = draft.trees.get(record.id)
        places = [own] if own else [draft.trees.get(heading, []) for heading in record.parents]
        if not own and (_OF_ANY_SPECIES.fullmatch(record.name) or _OF_MAMMAL.fullmatch(record.name)):
            del draft.entries[record.id]
        elif any(_under(trees, _PEPTIDES) for trees in places):
            gene = draft.first(draft.equivalents.get(record.id, [])) or _namesake(record, official, called)
            members = filed.get(record.id, [])
            if own and branches.isdisjoint(own) and len(set(members)) <= 1:
                gene = gene or _sole_member(record, members)
            elif own and gene and _is_class_of(record, gene, official):
                gene = None
            gene = gene or (_by_symbol(record, official) if own else None)
            if gene and gene.type == "Gene":
                draft.merge(record, gene)
            elif not own and all(_under(trees, _PROTEINS) and not _under(trees, _DRUGS) for trees in places):
                del draft.entries[record.id]


def _under(trees: list[str], roots: tuple[str, ...]) -> bool:
    return any(number.startswith(roots) for number in trees)


def _namesake(record: Entry, official: Namesakes, called: Namesakes) -> Entry | None:
    """Short names are shared by chance, so only the record's own name may be one."""
    long = [name for name in record.spellings if len(name) > 9]
    name = record.name.removesuffix(" protein").removesuffix(" Proteins")
    return official.get(record.name) or official.get(*long) or (called.get(name) if len(name) > 9 else None)


def _by_symbol(descriptor: Entry, official: Namesakes) -> Entry | None:
    """`Kruppel-Like Factor 4` is also `Klf4 Protein`, and `tau Proteins` are tau."""
    if (name := descriptor.name).endswith(" Proteins"):
        gene = official.get(stem := name.removesuffix(" Proteins"))
        return gene if gene and stem.lower() in map(str.lower, gene.spellings) else None
    stems = (term.removesuffix(" Protein") for term in descriptor.spellings if term.endswith(" Protein"))
    return None if name.endswith("s") or "," in name else official.get(*stems)


def _is_class_of(descriptor: Entry, gene: Entry, official: Namesakes) -> bool:
    """`Tetraspanins` is an alias of TSPAN3, and means more."""
    is_plural = descriptor.name.endswith("s")
    return is_plural and gene.id.startswith("HGNC:") and official.get(descriptor.name) is not gene


def _sole_member(descriptor: Entry, genes: list[Entry]) -> Entry | None:
    """`Tumor Suppressor Protein p53` has one human gene filed under it, whose names have `p53` too."""
    gene = only(genes)
    words = {key(word) for word in re.split(r"[ ,]+", descriptor.name)} - _VAGUE
    return gene if gene and not words.isdisjoint(map(key, gene.spellings)) else None


def _unite_amyloid_beta(draft: Draft) -> None:
    """The sources split it by length."""
    if not (amyloid := draft.find(AMYLOID_BETA)):
        return
    for entry in draft.having(("MESH:", "CHEBI:")):
        if _is_amyloid_beta(entry.name):
            draft.merge(entry, amyloid)
    for stem in ("Aβ", "amyloid-β", "β-amyloid"):
        amyloid.call("curated", (stem + n + end for n in _AMYLOID_LENGTHS for end in ("", " peptide")))


def _is_amyloid_beta(name: str) -> bool:
    return ("beta" in name.lower() or "β" in name) and bool(_AMYLOID.fullmatch(key(name)))
