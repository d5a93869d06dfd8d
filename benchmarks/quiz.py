"""Time ``svmlib quiz`` for a class: python -m benchmarks.quiz."""

import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.measure import table, timed

QUIZZES = [("1-3", 15), ("1-9", 60), ("1-15", 120)]
PAPERS = 120


def _row(lectures: str, minutes: int) -> list[str]:
    with TemporaryDirectory() as out:
        command = [sys.executable, "-m", "svmlib", "quiz", "--seed=benchmark"]
        command += [f"--lectures={lectures}", f"--minutes={minutes}"]
        command += [f"--variants={PAPERS}", f"--out={out}"]
        before = os.times()
        seconds, _ = timed(
            lambda: subprocess.run(command, check=True, stdout=subprocess.DEVNULL), 1
        )
        busy = sum(os.times()[2:4]) - sum(before[2:4])
        size = sum(path.stat().st_size for path in Path(out).iterdir()) / 1e6
    return [lectures, str(minutes), f"{seconds:.1f}", f"{busy:.1f}", f"{size:.0f}"]


if __name__ == "__main__":
    header = ["lectures", "minutes", "seconds", "processor seconds", "MB"]
    print(table(header, [_row(*quiz) for quiz in QUIZZES]))
