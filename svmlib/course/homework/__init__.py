"""Homework on otter-grader, by who uses it.

`student`, `checking`, `own_checks` and `sets` are named in students' notebooks, so they
never move. `running` runs a hand-in, for both sides, and `instructor` holds the rest.
The command line imports this package at every start, so it imports nothing itself.
"""
