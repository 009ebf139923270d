"""Invented standoff, written inline: `{Type words}` goes to the .a1, and `<Type words>` to the .a2."""

import re
from itertools import product

from eti_core.corpora.standoff import read_corpus

MARK = re.compile(r"([{<])(\w+) ([^}>]+)[}>]")


def write(folder, name, marked, *lines):
    """Mentions are T1, T2 and so on from the left. In `lines` for the .a2, the first space is a tab."""
    files, text, end = {"{": "", "<": ""}, "", 0
    for number, match in enumerate(MARK.finditer(marked), start=1):
        text += marked[end : match.start()]
        files[match[1]] += f"T{number}\t{match[2]} {len(text)} {len(text) + len(match[3])}\t{match[3]}\n"
        text, end = text + match[3], match.end()
    folder.mkdir(exist_ok=True)
    (folder / f"{name}.txt").write_text(text + marked[end:])
    (folder / f"{name}.a1").write_text(files["{"])
    (folder / f"{name}.a2").write_text(
        files["<"] + "".join(line.replace(" ", "\t", 1) + "\n" for line in lines)
    )


def annotated(folder, marked, *lines):
    write(folder, "a", marked, *lines)
    return read_corpus(folder)[0]


# No type or role here is one of MLEE's.
PATTERNS = {
    "nested": (
        "{Agent A} <Stop blocks> the <Making production> of {Stuff B}.",
        "E1 Making:T3 Product:T4",
        "E2 Stop:T2 Doer:T1 Target:E1",
    ),
    "negated": (
        "{Agent A} does not <Stop block> <Rot decay>.",
        "E1 Rot:T3",
        "E2 Stop:T2 Doer:T1 Target:E1",
        "M1 Negation E2",
    ),
    "speculated": (
        "{Agent A} may <Stop block> {Stuff B}.",
        "E1 Stop:T2 Doer:T1 Target:T3",
        "M1 Speculation E1",
    ),
    "list": (
        "We saw the <Making production> of {Stuff B} and {Stuff C} near {Agent A}.",
        "E1 Making:T1 Product:T2",
        "E2 Making:T1 Product:T3",
    ),
    "site": (
        "The <Making production> of {Stuff B} at <Spot Lys4> was slow, and so were all of the many other "
        "things that went on at Lys9.",
        "E1 Making:T1 Product:T2 Place:T3",
    ),
    "pair": ("{Stuff B} <Join joins> {Stuff C} in the dark.", "E1 Join:T2 Part:T1 Part2:T3"),
}


def write_corpus(folder, agents, stuffs):
    for number, (agent, (one, other)) in enumerate(product(agents, stuffs)):
        for name, (marked, *lines) in PATTERNS.items():
            for letter, word in zip("ABC", (agent, one, other), strict=True):
                marked = marked.replace(f" {letter}}}", f" {word}}}")
            write(folder, f"{number}-{name}", marked, *lines)
    return folder
