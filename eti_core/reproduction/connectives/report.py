"""The results as Markdown, JSON and plots."""

import json
from collections.abc import Iterable
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from eti_core.reproduction.connectives import published
from eti_core.reproduction.connectives.analysis import Json
from eti_core.reproduction.connectives.figures import draw_figures
from eti_core.reproduction.connectives.forms import CATEGORIES
from eti_core.reproduction.connectives.systems import HYBRID, SHIPPED, TABLE_1, TABLE_2, stand_ins
from eti_core.reproduction.markdown import MISSING, escape, table


def write_report(results: Json, out: Path) -> Path:
    (out / "connectives.json").write_text(json.dumps(_rounded(results), indent=1) + "\n", encoding="utf-8")
    draw_figures(results, out)
    templates = Environment(
        loader=PackageLoader(__package__, "."), undefined=StrictUndefined, keep_trailing_newline=True
    )
    templates.filters |= {"text": escape, "percent": _percent, "spread": _spread, "p": _p}
    page = templates.get_template("report.md.jinja").render(
        results,
        published=published,
        scores={name: scores["connective"] for name, scores in results["systems"].items()},
        hybrid=HYBRID,
        shipped=SHIPPED,
        table_1=_scores(results, TABLE_1),
        table_2=_scores(results, [*TABLE_2, SHIPPED]),
        recipe_table=_against_hybrid(results),
        tests_table=_tests(results),
        table_3=_by_corpus(results),
        table_4=_by_word(results),
        without_table=_without(results),
    )
    (out / "connectives.md").write_text(page, encoding="utf-8")
    return out / "connectives.md"


def _scores(results: Json, names: Iterable[str]) -> str:
    def row(name: str) -> list[str]:
        ours, other = results["systems"][name]["connective"], results["systems"][name]["other"]
        paper = [MISSING] * 2
        if name in published.SCORES:
            f1, deviation, precision, recall, other_f1 = published.SCORES[name]
            paper = [f"{f1:.3f} ± {deviation:.3f} ({precision:.3f}, {recall:.3f})", f"{other_f1:.3f}"]
        system = (TABLE_1 | TABLE_2).get(name)
        replaced = stand_ins(system, results["umls"], results["source"]["name"]) if system else []
        return [
            name,
            *(_spread(ours, measure) for measure in ("precision", "recall")),
            f"**{_spread(ours)}**",
            paper[0],
            f"{_spread(other)} ({_spread(other, 'precision')}, {_spread(other, 'recall')})",
            paper[1],
            ", ".join(map(escape, replaced)) or MISSING,
        ]

    header = ["System", "Precision", "Recall", "F1", "Published F1 (P, R)", "Other tokens: F1 (P, R)"]
    return table([*header, "Published", "Stand-ins for"], map(row, names))


def _against_hybrid(results: Json) -> str:
    rows = (
        [
            f"{test['folds'][0]}–{test['folds'][-1]}",
            f"{test['recipe']:.3f}",
            f"{test['hybrid']:.3f}",
            f"{test['difference']:+.3f}",
            "{:+.3f} to {:+.3f}".format(*test["interval"]) if test["interval"] else None,
            _p(test["p"]),
        ]
        for test in results["recipe_against_hybrid"].values()
    )
    return table(["Folds", SHIPPED, f"Our {HYBRID}", "Difference", "95% interval", "p"], rows)


def _tests(results: Json) -> str:
    cells = {(t["system"], t["against"]): f"{t['difference']:+.3f} ({_p(t['p'])})" for t in results["tests"]}
    names = list(TABLE_2)
    rows = ([name, *(cells.get((name, other), "") for other in names[:-1])] for name in names[1:])
    return table(["", *names[:-1]], rows)


def _by_corpus(results: Json) -> str:
    def cells(name: str) -> Iterable[str]:
        paper = published.BY_CORPUS.get(name, [(None,) * 3] * 3)
        for ours, (share, connective, other) in zip(results["by_corpus"][name].values(), paper, strict=True):
            yield _percent(ours["share"]) + ("" if share is None else f" ({_percent(share)})")
            yield _beside(ours["connective"], connective)
            yield _beside(ours["other"], other)

    header = [cell for name in CATEGORIES for cell in (f"{name.capitalize()}: share", "F1", "Other F1")]
    return table(["System", *header], ([name, *cells(name)] for name in results["by_corpus"]))


def _by_word(results: Json) -> str:
    likelihoods = results["forms"]["likelihoods"]
    shares = [f"{_percent(likelihoods[word])} ({_percent(p)})" for word, p in published.LIKELIHOODS.items()]
    rows = (
        [name, *map(_beside, scores.values(), published.BY_WORD.get(name, [None] * len(scores)))]
        for name, scores in results["by_word"].items()
    )
    return table(["System", *(f"`{word}`" for word in likelihoods)], [["*A connective in*", *shares], *rows])


def _without(results: Json) -> str:
    def cells(name: str) -> Iterable[str]:
        yield _spread(results["systems"][name]["connective"])
        for scores in results["without"].values():
            yield from (_spread(scores[name]), _p(scores[name]["p"]))

    header = ["System", "All", "Without `by` and `to`", "p", "Without forms that occur once", "p"]
    return table(header, ([name, *cells(name)] for name in results["by_word"]))


def _spread(scores: Json, measure: str = "f1") -> str:
    return f"{scores[measure]:.3f} ± {scores[f'{measure}_sd']:.3f}"


def _beside(ours: float | None, paper: float | None) -> str:
    return (MISSING if ours is None else f"{ours:.2f}") + ("" if paper is None else f" ({paper:.2f})")


def _percent(share: float | None) -> str:
    return MISSING if share is None else f"{share:.1%}"


def _p(p: float | None) -> str:
    return MISSING if p is None else "< 0.001" if p < 0.001 else f"{p:.3f}"


def _rounded(results: Json) -> Json:
    return json.loads(json.dumps(results), parse_float=lambda text: float(f"{float(text):.5g}"))
