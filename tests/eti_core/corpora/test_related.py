from eti_core.corpora.related import borrow, borrow_all
from eti_core.corpora.standoff import AnnotatedText, Mention


def labelled(text, entities=(), triggers=()):
    def mentions(types):
        return [
            Mention(text.index(word), text.index(word) + len(word), type)
            for word, type in dict(types).items()
        ]

    return AnnotatedText("", text, mentions(entities), mentions(triggers))


OURS = [
    labelled("Tumours spread. Genes mutate.", {"Tumours": "Lesion"}, {"spread": "Move"}),
    labelled("Actin binds.", triggers={"binds": "Bind"}),
]
# The first of ours again, in other lines and with finer types.
SHARED = labelled(
    "Tumours spread.\n\nGenes mutate.\n",
    {"Tumours": "Cancer"},
    {"spread": "Metastasis", "mutate": "Mutation"},
)


def test_types_are_translated_through_a_text_that_both_corpora_label():
    types = {"invades": "Metastasis", "alters": "Mutation", "grips": "Bind", "divides": "Division"}
    new = labelled("Sarcoma invades, alters, grips and divides.", {"Sarcoma": "Cancer"}, types)
    assert borrow(OURS, [SHARED, new]) == [
        labelled(new.text, {"Sarcoma": "Lesion"}, {"invades": "Move", "grips": "Bind"})
    ]


def test_a_text_of_two_related_corpora_is_borrowed_once(tmp_path):
    (tmp_path / "1.txt").write_text("Myosin grips.")
    (tmp_path / "1.a2").write_text("T1\tBind 7 12\tgrips\n")
    assert [text.text for text in borrow_all(OURS, [tmp_path, tmp_path])] == ["Myosin grips."]
