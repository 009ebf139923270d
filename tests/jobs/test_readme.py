"""The README's and the tutorial's questions run as they are printed."""

import re
import shlex

from tests.etl.manual import DOCS


def questions(page):
    """Each `eti sql` command's query, with the block that follows it."""
    blocks = re.findall(r'(?s)(eti sql \w+ ".*?")\n```\n\n(?:```\n(.*?)```)?', page.read_text("utf-8"))
    return [(shlex.split(command)[-1], output) for command, output in blocks]


def lines(text):
    return [line.rstrip() for line in text.splitlines()]


def test_the_readmes_answer_is_that_of_the_sample(run_eti, sample):
    [(query, printed)] = questions(DOCS.parent / "README.md")
    assert lines(run_eti("sql", sample, query)[1]) == lines(printed)

    tutorial = questions(DOCS / "tutorial.md")
    assert [run_eti("sql", sample, query)[0] for query, _ in tutorial] == [0] * 4
