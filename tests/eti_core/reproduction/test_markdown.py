from eti_core.reproduction.markdown import escape, table


def test_a_table_formats_numbers_and_keeps_escaped_text_in_its_cell():
    rows = [(escape("a|b\n<i>*c*"), 15000, 78.3, None)]
    assert table("wxyz", rows).splitlines() == [
        "| w | x | y | z |",
        "|---|---|---|---|",
        r"| a\|b \<i\>\*c\* | 15,000 | 78.30 | – |",
    ]
