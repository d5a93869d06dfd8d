"""Questions that check understanding: on the page, in the room and in an exam.

Instructors' own questions import these names, so they never change.
"""

from svmlib.course.quiz.draw import Draw
from svmlib.course.quiz.figure import Figure
from svmlib.course.quiz.model import Choice, Number, question
from svmlib.course.quiz.notation import linear, table, tex

__all__ = ["Choice", "Draw", "Figure", "Number", "linear", "question", "table", "tex"]
