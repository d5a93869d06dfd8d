"""The students' edition of the lectures: plain notebooks that invite changes.

``svmlib init`` makes it without the ``course`` extra, so the converter imports nothing
from that. Students' notebooks import `runtime`: its names must stay.
"""
