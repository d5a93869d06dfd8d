"""How a homework notebook is recognised, and the versions of what is stored."""

#: Version of the notebook stamp, of the masters' settings and of the grading state.
FORMAT = 1
#: Versions of the table of grades, of the marking page's journal and of stored work.
TABLE_FORMAT = 2
JOURNAL_FORMAT = 1
WORK_FORMAT = 1
#: Notebook metadata: ``{"format": ..., "set": ..., "term": ...}``, and
#: ``"questions"`` if only some were released.
STAMP_KEY = "svmlib_homework"
#: Cell metadata: the question that a cell belongs to.
QUESTION_KEY = "question"
#: The tag of a cell that otter's own runner skips. svmlib's runs every cell.
IGNORE_TAG = "otter_ignore"
#: The modules of svmlib's sets after the sixth. An instructor's own set may have the
#: same number as one of those, so the number alone does not tell the two apart.
TOPICS = ("electives",)


def with_term(source: str, term: str) -> str:
    """Put the term's public seed where a master's cell has its stand-in."""
    return source.replace('term="master"', f'term="{term}"')
