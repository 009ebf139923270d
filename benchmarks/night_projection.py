"""From what a night did to each block of a slice, to what it would do to all of PubMed."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from etl.warehouse import layout
from etl.warehouse.block_sizes import SPARSE, STANDARD
from etl.warehouse.manifest import Manifest
from s3_counter import KINDS, Request

CITATIONS = 41_000_000
NEW, REVISIONS, NEW_TEXTS = 4000, 20_000, 500
"""A night's. The new texts are among the revisions."""


class Part(NamedTuple):
    """Some blocks to which the night did the same."""

    blocks: float
    cost: Mapping[str, float]
    """`stored` bytes before the night, `files` and `bytes` written, and requests by kind."""

    def scaled(self, blocks: float) -> "Part":
        return Part(blocks, {name: amount * blocks / self.blocks for name, amount in self.cost.items()})


@dataclass(frozen=True)
class Night:
    revised: Part
    """Full blocks in which only metadata changed."""
    rewritten: Part
    """Full blocks in which a text changed too."""
    top: Part
    rest: Part
    """What is of no block: the manifest, `changes`, the models, the lock, and rows under staging."""
    full_block: float
    """The bytes of all its files, on average."""
    manifest_per_block: float

    @classmethod
    def measured(
        cls,
        before: Manifest,
        after: Manifest,
        counts: Mapping[str, float],
        requests: Iterable[Request],
        full: range,
        with_new_texts: Collection[int],
    ) -> "Night":
        costs = {block: _cost(before, after, block) for block in after.blocks}
        rest = Counter(files=counts["files_written"], bytes=counts["bytes_written"])
        rest -= sum(costs.values(), Counter())
        for request in requests:
            named = re.search(r"block-(\d+)", request.path)
            (costs[int(named[1])] if named else rest)[request.kind] += 1

        def part(blocks: Collection[int]) -> Part:
            return Part(len(blocks), sum((costs[block] for block in blocks), Counter()))

        return cls(
            revised=part([block for block in full if costs[block]["files"] and block not in with_new_texts]),
            rewritten=part(with_new_texts),
            top=part([block for block in costs if block >= full.stop]),
            rest=Part(0, rest),
            full_block=part(full).cost["stored"] / len(full),
            manifest_per_block=len(after.dump()) / len(after.blocks),
        )

    def share(self, block_size: int) -> float:
        """Of all PubMed's bytes."""
        blocks = CITATIONS / block_size
        revised, rewritten = (
            part.cost["bytes"] / part.cost["stored"] for part in (self.revised, self.rewritten)
        )
        others = self.top.cost["bytes"] + self.rest.cost["bytes"] + 2 * blocks * self.manifest_per_block
        any_change, new_text = hit(REVISIONS, blocks), hit(NEW_TEXTS, blocks)
        return (any_change - new_text) * revised + new_text * rewritten + others / self.warehouse

    @property
    def warehouse(self) -> float:
        """All PubMed's bytes."""
        return self.full_block * CITATIONS / STANDARD


def hit(changes: int, blocks: float) -> float:
    """The share of blocks in which at least one of so many scattered changes is expected to fall."""
    return 1 - (1 - 1 / blocks) ** changes


def print_night(night: Night) -> None:
    blocks = CITATIONS / STANDARD
    new_text = blocks * hit(NEW_TEXTS, blocks)
    _print_parts("On the slice", night, night.revised, night.rewritten)
    revised = night.revised.scaled(blocks * hit(REVISIONS, blocks) - new_text)
    _print_parts("Projected", night, revised, night.rewritten.scaled(new_text))

    shares = [f"{part.cost['bytes'] / part.cost['stored']:.1%}" for part in (night.revised, night.rewritten)]
    print(f"\nA full block has {night.full_block / 1e6:,.1f} MB, and PubMed {night.warehouse / 1e9:,.0f} GB.")
    print("A revision writes {} of its block's bytes, and a new text {}.".format(*shares))
    print("\n| Block size | Blocks | With a revision | With a new text | GB written | Of the warehouse |")
    print("|--:" * 6 + "|")
    for size in (SPARSE, STANDARD):
        share, hits = (
            night.share(size),
            (hit(changes, CITATIONS / size) for changes in (REVISIONS, NEW_TEXTS)),
        )
        cells = f"{size:,}", f"{CITATIONS // size:,}", *(f"{h:.1%}" for h in hits)
        print(f"| {' | '.join(cells)} | {share * night.warehouse / 1e9:,.1f} | {share:.1%} |")


def _print_parts(title: str, night: Night, revised: Part, rewritten: Part) -> None:
    parts = {
        "Metadata alone": revised,
        "A new text": rewritten,
        "New citations": night.top,
        "Of no block": night.rest,
    }
    parts["All"] = Part(
        sum(p.blocks for p in parts.values()), sum((Counter(p.cost) for p in parts.values()), Counter())
    )
    print(f"\n| {title} | Blocks | Files written | MB written | {' | '.join(KINDS)} | Requests |")
    print("|---" + "|--:" * (4 + len(KINDS)) + "|")
    for name, (blocks, cost) in parts.items():
        requests = [cost.get(kind, 0) for kind in KINDS]
        amounts = blocks, cost["files"], cost["bytes"] / 1e6, *requests, sum(requests)
        print(f"| {name} | " + " | ".join(f"{amount:,.0f}" for amount in amounts) + " |")


def _cost(before: Manifest, after: Manifest, block: int) -> Counter[str]:
    paths = layout.block_files(block)
    written = [
        seal.size for path in paths if (seal := after.seals.get(path)) and seal != before.seals.get(path)
    ]
    stored = sum(before.seals[path].size for path in paths if path in before.seals)
    return Counter(stored=stored, files=len(written), bytes=sum(written))
