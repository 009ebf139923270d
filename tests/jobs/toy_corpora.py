"""A few invented sentences in each corpus's format."""

import json
from itertools import product

from eti_core.events.scheme import GENE
from tests.eti_core.events import toy
from tests.vocabularies import DOWNLOADS, write_downloads

PROTEINS, VERBS, THINGS = (
    ["Abc1", "Def2", "Ghi3", "Jkl4"],
    ["blocks", "binds", "resembles"],
    ["actin", "repair"],
)
SENTENCES = list(product(PROTEINS, VERBS, THINGS))

DRUGS = {"Valproic acid": "D014635", "Calcium": "D002118"}
DISEASES = {"breast cancer": "D001943", "Alzheimer disease": "D000544", "tumors": "D009369"}
GENES = {"p53": "7157", "TNF": "7124", "APP": "351"}
BIORED = {"prevents": "Negative_Correlation", "causes": "Positive_Correlation", "was weighed before": None}

REGULATIONS = {"induces": "Positive_regulation", "blocks": "Negative_regulation", "alters": "Regulation"}

# Each has its sense, its text, and the words of its connective, Arg1 and Arg2.
RELATIONS = [
    (
        "Cause.Reason",
        "The {} died because the serum was removed.",
        "because",
        "The {} died",
        "the serum was removed",
    ),
    ("Contrast", "The {} grew. However, the controls died.", "However", "The {} grew", "the controls died"),
]
NOUNS = ["cells", "tumours", "mice", "clones", "embryos", "colonies", "rats", "larvae"]


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content)
    return folder


def treebank(folder):
    """Each sentence comes twice, since the parser learns no label that it sees fewer than 30 times."""
    rows = "# newpar\n1|{0}|{0}|_|NN|_|2|nsubj|_|_\n2|{1}|{3}|_|VBZ|_|0|root|_|_\n"
    rows += "3|{2}|{2}|_|NN|_|2|dobj|_|SpaceAfter=No\n4|.|.|_|.|_|2|punct|_|_\n\n"
    sentences = "".join(rows.format(*words, words[1][:-1]) for words in SENTENCES * 2)
    trees = "".join(
        "( (S (NP (NN {})) (VP (VBZ {}) (NP (NN {}))) (. .)) )\n".format(*words) for words in SENTENCES * 2
    )
    return write(folder, {"toy.conllu": sentences.replace("|", "\t"), "toy.tree": trees})


def pubtator(verbs, first_pmid=0):
    """An abstract for each drug, verb and disease. `verbs` has the type of relation that each states."""
    lines = []
    for pmid, (drug, verb, disease) in enumerate(product(DRUGS, verbs, DISEASES), first_pmid):
        title, gene = f"{drug} {verb} {disease}", [*GENES][pmid % len(GENES)]
        lines += [f"{pmid}|t|{title}", f"{pmid}|a|We saw {gene}."]
        for name, type, ids in (
            (drug, "Chemical", DRUGS),
            (disease, "Disease", DISEASES),
            (gene, "Gene", GENES),
        ):
            start = f"{title} We saw {gene}".index(name)
            lines.append(f"{pmid}\t{start}\t{start + len(name)}\t{name}\t{type}\t{ids[name]}")
        if verbs[verb]:
            lines.append(f"{pmid}\t{verbs[verb]}\t{DRUGS[drug]}\t{DISEASES[disease]}\tNovel")
        lines.append("")
    return "".join(f"{line}\n" for line in lines)


def drugprot(folder, first_pmid):
    files = dict.fromkeys(["abstracs.tsv", "entities.tsv", "relations.tsv"], "")
    for pmid, (drug, gene) in enumerate(product(DRUGS, GENES), first_pmid):
        title = f"{drug} inhibits {gene}"
        files["abstracs.tsv"] += f"{pmid}\t{title}\tWe saw it.\n"
        files["entities.tsv"] += f"{pmid}\tT1\tCHEMICAL\t0\t{len(drug)}\t{drug}\n"
        files["entities.tsv"] += f"{pmid}\tT2\tGENE\t{title.index(gene)}\t{len(title)}\t{gene}\n"
        files["relations.tsv"] += f"{pmid}\tINHIBITOR\tArg1:T1\tArg2:T2\n"
    return write(folder, files)


def biodrb(folder):
    text, rows = "", ""
    for noun, (sense, sentence, *parts) in product(NOUNS, RELATIONS):
        start, text = len(text), f"{text}{sentence.format(noun)}\n"
        words = [part.format(noun) for part in parts]
        marks = [f"{text.index(w, start)}..{text.index(w, start) + len(w)}" for w in words]
        rows += f"Explicit|{marks[0]}|||||||{sense}||||||{marks[1]}||||||{marks[2]}||||||\n"
    parts = {"GeniaRaw": text, "GeniaAnn": rows}
    return write(folder, {f"{part}/{name}.txt": parts[part] for part, name in product(parts, "ab")})


def molecular_events(folder, genes):
    """With MLEE's types. A text is named for its gene, so that corpora of other genes do not hold it out."""
    folder.mkdir(parents=True)
    for gene, (verb, type) in product(genes, REGULATIONS.items()):
        marked = f"{{{GENE} {gene}}} <{type} {verb}> the <Gene_expression expression> of {{{GENE} TNF}}."
        toy.write(
            folder,
            f"{gene}-{verb}",
            marked,
            "E1 Gene_expression:T3 Theme:T4",
            f"E2 {type}:T2 Cause:T1 Theme:E1",
        )


def data_folder(folder):
    """All that docs/models.md lists for the shipped bundle."""
    parts = ["mlee/train", "mlee/devel", "mlee/test", "cg/train", "entities/anatem/train", "events/pc/train"]
    parts += [f"events/{corpus}/{part}" for corpus in ("epi", "ge13", "id") for part in ("train", "devel")]
    for number, part in enumerate(parts, 1):
        molecular_events(folder / part, [f"Abc{number}", f"Def{number}"])
    for part in ("train", "dev"):
        treebank(folder / "craft" / part)
    drugprot(folder / "concepts/drugprot/training", 400)
    drugprot(folder / "concepts/drugprot/development", 500)
    biodrb(folder / "biodrb")

    mentions = ["bioid", "gnormplus", "ncbi-disease", "nlm-chem", "nlm-gene", "s800", "tmvar3"]
    titles = (f"We saw that {' '.join(words)}." for words in SENTENCES)
    files = {
        "medline/abstracts/a.jsonl": "\n".join(
            json.dumps({"pmid": n, "title": t}) for n, t in enumerate(titles, 1)
        ),
        "genia/train.tsv": "Zorblatin\tNN\nacts\tVBZ\n.\t.\n",
        "entities/bc2gm/train.tsv": "We\tO\nsaw\tO\np53\tB-GENE\n",
        "entities/linnaeus/train.tsv": "We\tO\nsaw\tO\nmice\tB-Species\n",
        # Trees learn only the share of side effects from so few, and a high one would outweigh the verb.
        "concepts/bc5cdr/train.txt": pubtator({**dict.fromkeys([*BIORED, "follows"]), "causes": "CID"}, 300),
        **{f"concepts/{corpus}/train.txt": pubtator({"precedes": None}, 600) for corpus in mentions},
        **{
            f"concepts/biored/{part}.PubTator": pubtator(BIORED, 100 * number)
            for number, part in enumerate(["Train", "Dev", "Test"])
        },
        "vocabularies/mgi.tsv": "ID\tsymbol\tsynonyms\n98834\tTrp53\tbbl\n",
        "vocabularies/mappings.tsv": "MESH\tD016159\tp53\tHGNC\t11998\tTP53\n",
        "vocabularies/genes/hgnc_entries.tsv.gz": DOWNLOADS["hgnc.txt.gz"],
        "vocabulary-samples/homologene.tsv.gz": "496\t10090\t21926\tTnf\n496\t9606\t7124\tTNF\n",
        "vocabulary-samples/Mus_musculus.gene_info.gz": "#tax_id\tGeneID\t-\t-\t-\tdbXrefs\n",
    }
    (write_downloads(folder / "vocabularies") / "hgnc.txt.gz").unlink()
    return write(folder, files)
