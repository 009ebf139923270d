import pyarrow as pa
import pytest

from eti_core.corpora.pipe import Relation, format_pipe, read_biodrb
from eti_core.errors import EtiError

TEXT = "IL-1β rose.\nIf it falls, then cells die."
RELATIONS = "Implicit||Wr|\nExplicit|12..14;25..29|Wr|\nExplicit|12..14;25..29|Wr|\n\n"
WITH_SENSES = "Explicit|12..14|||||||Condition.Hypothetical|Temporal|||||30..39||||||15..17;18..23||||||\n"


def corpus(folder, text=TEXT, relations=RELATIONS, encoding="utf-8"):
    for name, content in {"GeniaRaw": text, "GeniaAnn": relations}.items():
        (folder / name).mkdir()
        if content is not None:
            (folder / name / "a.txt").write_bytes(content.encode(encoding))
    return folder


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_explicit_connectives_are_read_once_with_all_their_parts(tmp_path, encoding, line_end):
    [article] = read_biodrb(corpus(tmp_path, TEXT, RELATIONS.replace("\n", line_end), encoding))
    [connective] = article.connectives
    assert [article.text[start:end] for start, end in connective] == ["If", "then"]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"relations": None}, "has no annotations"),
        ({"text": None}, r"no \.txt file"),
        ({"relations": "Explicit|12-14|"}, "line 1: expected spans"),
        ({"relations": "\nExplicit,12..14"}, "line 2: expected a type"),
        ({"relations": "Explicit|400..404|"}, "does not mark words"),
        ({"relations": "Explicit|14..12|"}, "does not mark words"),
        ({"relations": WITH_SENSES.replace("30..39", "30..99")}, "does not mark words"),
        ({"text": TEXT.replace("\n", "\r\n")}, "line ends changed"),
        ({"encoding": "utf-16"}, "not UTF-8"),
    ],
)
def test_a_faulty_corpus_gets_a_message_that_names_the_cause(tmp_path, changes, message):
    with pytest.raises(EtiError, match=message):
        read_biodrb(corpus(tmp_path, **changes))


def test_senses_and_arguments_are_read_where_a_row_has_them(tmp_path):
    [article] = read_biodrb(corpus(tmp_path, relations=RELATIONS + WITH_SENSES))
    senses = "Condition.Hypothetical", "Temporal"
    assert article.relations == (Relation(((12, 14),), senses, ((30, 39),), ((15, 17), (18, 23))),)


def test_another_layout_is_refused(tmp_path):
    with pytest.raises(EtiError, match="GeniaRaw and GeniaAnn"):
        read_biodrb(tmp_path)


def test_rows_are_written_in_27_columns():
    spans = [[{"start_char": 12, "end_char": 14}, {"start_char": 25, "end_char": 29}]]
    assert (
        format_pipe(pa.table({"spans": spans})) == "|".join(["Explicit", "12..14;25..29", *[""] * 25]) + "\n"
    )


def test_all_of_biodrb_is_read(shared):
    articles = read_biodrb(shared / "data/biodrb")
    # Of its 2,636 explicit connectives, one is annotated twice.
    assert (len(articles), sum(len(article.connectives) for article in articles)) == (24, 2635)
    relations = [relation for article in articles for relation in article.relations]
    assert len(relations) == 2635
