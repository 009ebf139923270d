"""The identifiers of a text's variants: an rs number, or else a gene and a normalised change."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from eti_core.documents import Mention
from eti_core.names.changes import Change, read_change

_RS_NUMBER = re.compile(r"(?i)\brs ?#? ?(\d+)")
_SENTENCE_END = re.compile(r"\n|[.?!]\s+(?=[A-Z])")
_MAX_GAP = 60

_KIND = r"(?:gene|protein|mutations?|mutants?|variants?|polymorphisms?|SNPs?|substitutions?|alleles?)"
_GENE_THEN_VARIANT = re.compile(rf"(?i)\)?(?:\s{_KIND})*[\s(\[:_*-]*")
_VARIANT_THEN_GENE = re.compile(
    rf"(?i)[\s-]?|\)?(?:\s\w+)??(?:\s{_KIND})?,?\s(?:in|of|within)\s"
    r"(?:(?:exon|intron)\s\d+\sof\s)?(?:the\s)?(?:human\s)?"
)
_LISTED = re.compile(r"\)?[,;/]?\s?(?:(?:and|or)\s)?[(\[]?")
_OPENS_ALIAS = re.compile(rf"(?i)(?:\s{_KIND})?\s?[(\[](?:(?:db)?SNP\W{{1,2}}(?:ID\W{{1,2}})?)?")
_SEPARATES_ALIASES = re.compile(r"[,;/:]?\s?")

_POPULATION_WORDS = re.compile(
    r"(?i)polymorphi|\bSNP|genotyp|nucleotides? (?:\d|pos|subs|chan|trans)|haplotype|mitochondrial DNA|mtDNA"
)
_PROTEIN_WORDS = re.compile(r"(?i)mutant|transgenic|residue|amino acid|missense|phosphorylat")
_LONGEST_COMMON_PROTEIN = 1500
_LAST_EARLY_RESIDUE = 100
"""Up to here, a change such as `G12C` is of a protein unless the text suggests otherwise."""
_BINDS = re.compile(r"(?i)(?:bind\w*|bound|affinity)(?: to| for)?(?: the)?(?: human)? $")
# No change of one base turns the first of these amino acids into the second.
_RARE_IN_PROTEINS = {("C", "T"), ("T", "C"), ("G", "T"), ("T", "G"), ("A", "C")}

_Name = Change | str
"""What a mention says: a change, or an rs number's identifier."""


def identify_variants(
    text: str, mentions: Sequence[Mention], concept_ids: Sequence[str | None]
) -> dict[Mention, str]:
    """The identifier of each Variant among `mentions` that has a sure one. `concept_ids` has the genes'."""
    variants = sorted({mention for mention in mentions if mention.type == "Variant"})
    if not variants:
        return {}
    names = _names(text, variants)
    genes = _Genes(text, [(m, id) for m, id in zip(mentions, concept_ids, strict=True) if m.type == "Gene"])
    beside = genes.beside(variants)

    numbers: defaultdict[_Name | Mention, set[str]] = defaultdict(set)
    votes: defaultdict[_Name, Counter[str | None]] = defaultdict(Counter)
    for group in _aliases(text, variants, names):
        said = {names[variant] for variant in group if variant in names}
        for variant in group:
            for alias in said:
                votes[alias].update(genes.evidence(variant, beside))
            numbers[names.get(variant, variant)] |= {name for name in said if isinstance(name, str)}

    chosen = {name: genes.choose(counts) for name, counts in votes.items()}

    identifiers = {}
    for variant in variants:
        name = names.get(variant)
        if isinstance(name, str):
            identifiers[variant] = name
            continue
        gene = chosen[name] if name else None
        is_of_another_gene = beside.get(variant, gene) != gene
        if len(number := numbers[name or variant]) == 1 and not is_of_another_gene:
            [identifiers[variant]] = number
        elif name and name.level and (gene := beside.get(variant, gene)):
            identifiers[variant] = f"{gene}#{'c' if name.level == 'dna' else name.level}.{name.notation}"
    return identifiers


def _names(text: str, variants: Sequence[Mention]) -> dict[Mention, _Name]:
    """What each one says, completed by the text's other spellings of it."""
    names: dict[Mention, _Name] = {}
    changes: dict[Mention, Change] = {}
    for variant in variants:
        written = text[variant.start : variant.end]
        if len(numbers := _RS_NUMBER.findall(written)) == 1:
            names[variant] = f"dbSNP:rs{numbers[0]}"
        elif not numbers and (change := read_change(written)):
            changes[variant] = change

    if not changes:
        return names

    levels = defaultdict(set)
    for change in changes.values():
        levels[change.at("dna")[1:]].add(change.level)
    words = len(_POPULATION_WORDS.findall(text)) - len(_PROTEIN_WORDS.findall(text))
    by_allele = defaultdict(set)
    for variant, change in changes.items():
        if change.notation:
            level = _level(change, levels[change.at("dna")[1:]], words)
            names[variant] = change = change.at(level)._replace(level=level)
            for residue in change.residues:
                by_allele[change.place, residue].add(change)
    for variant, allele in changes.items():
        if not allele.notation and len(whole := by_allele[allele.place, allele.residues[0][0]]) == 1:
            [names[variant]] = whole
    return names


def _level(change: Change, stated: set[str], population_words: int) -> str:
    """`stated` are the levels of its spellings. `population_words` is less those that suggest a protein."""
    if change.level not in ("", "dna"):
        return change.level
    if len(exact := stated - {"", "dna", "p" if change.level else ""}) == 1:
        return min(exact)
    if "dna" in stated or change.residues in _RARE_IN_PROTEINS:
        return "dna"
    if not change.place.isdecimal() or int(change.place) > _LONGEST_COMMON_PROTEIN:
        return "dna"
    # Alanine and threonine are a common exchange, and adenine and thymine the rarest.
    if set(change.residues) == {"A", "T"}:
        population_words -= 3
    if population_words:
        return "dna" if population_words > 0 else "p"
    return "p" if int(change.place) <= _LAST_EARLY_RESIDUE else ""


def _aliases(text: str, variants: Sequence[Mention], names: dict[Mention, _Name]) -> Iterator[list[Mention]]:
    """Groups that spell one variant, such as `rs429358 (c.388T>C, p.C130R)`. Each variant is in one."""
    groups, is_in_brackets = [[variants[0]]], False
    for previous, variant in pairwise(variants):
        gap = _gap(text, previous, variant)
        is_in_brackets |= text[previous.start - 1 : previous.start] in ("(", "[")
        is_in_brackets &= bool(_SEPARATES_ALIASES.fullmatch(gap))
        if is_in_brackets or gap in (" ", ":", ": ", "/") or _OPENS_ALIAS.fullmatch(gap):
            groups[-1].append(variant)
        else:
            groups.append([variant])
    for group in groups:
        said = {names[variant] for variant in group if variant in names}
        kinds = {"rs" if isinstance(name, str) else name.level == "p" for name in said}
        yield from [group] if len(kinds) == len(said) else ([variant] for variant in group)


def _gap(text: str, left: Mention, right: Mention) -> str:
    """What is between the two, or a full stop if that is much."""
    return text[left.end : right.start] if 0 <= right.start - left.end <= _MAX_GAP else "."


class _Genes:
    """A text's genes. A family, or a gene without an identifier, is None: its variants are no other's."""

    def __init__(self, text: str, genes: Sequence[tuple[Mention, str | None]]) -> None:
        self.text = text
        self.ids = {m: id if id and id.startswith(("HGNC:", "NCBIGene:")) else None for m, id in genes}
        self.mentions = sorted(self.ids)
        self.sentence_ends = [end.end() for end in _SENTENCE_END.finditer(text)]
        self.by_sentence: defaultdict[int, set[str | None]] = defaultdict(set)
        # `N501Y increases binding to ACE2` is a change of something else.
        owners = {
            m: id
            for m, id in self.ids.items()
            if not _BINDS.search(text, max(m.start - _MAX_GAP, 0), m.start)
        }
        for mention, id in owners.items():
            self.by_sentence[self._sentence(mention)].add(id)
        counts = Counter(owners.values())
        for id in self.by_sentence[0]:
            counts[id] *= 2
        self.topic = _clear_winner(counts, 2.5)

    def beside(self, variants: Sequence[Mention]) -> dict[Mention, str | None]:
        """The gene in `BRAF V600E`, in `V600E of BRAF`, and in lists that start or end so."""
        before: dict[Mention, str | None] = {}
        after: dict[Mention, str | None] = {}
        for variant in variants:
            place = bisect_left(self.mentions, variant)
            for gene in self.mentions[max(place - 1, 0) : place]:
                is_attached = gene.end > variant.start
                if is_attached or _GENE_THEN_VARIANT.fullmatch(_gap(self.text, gene, variant)):
                    before[variant] = self.ids[gene]
            for gene in self.mentions[place : place + 1]:
                if _VARIANT_THEN_GENE.fullmatch(_gap(self.text, variant, gene)):
                    after[variant] = self.ids[gene]
        listed = [pair for pair in pairwise(variants) if _LISTED.fullmatch(_gap(self.text, *pair))]
        for left, right in listed:
            if left in before and right not in after:
                before.setdefault(right, before[left])
        for left, right in reversed(listed):
            if right in after:
                after.setdefault(left, after[right])
        return after | before

    def evidence(self, variant: Mention, beside: dict[Mention, str | None]) -> Counter[str | None]:
        if variant in beside:
            return Counter({beside[variant]: 10})
        in_sentence = self.by_sentence[self._sentence(variant)]
        return Counter(in_sentence if len(in_sentence) == 1 else ())

    def choose(self, votes: Counter[str | None]) -> str | None:
        return _clear_winner(votes + Counter({self.topic: 2} if self.topic else {}), 2)

    def _sentence(self, mention: Mention) -> int:
        return bisect_left(self.sentence_ends, mention.start + 1)


def _clear_winner(counts: Counter[str | None], factor: float) -> str | None:
    (winner, most), (_, second), *_ = [*counts.most_common(2), (None, 0), (None, 0)]
    return winner if most >= factor * second else None
