"""The process that runs one hand-in and its tests.

It reports each statement as it goes, so whatever ends the process, the supervisor
knows what was running and keeps the marks earned so far.
"""

import faulthandler
import json
import multiprocessing
import os
import re
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from multiprocessing.connection import Connection
from pathlib import Path

from svmlib.course.homework.running.outcome import MachineFailure

#: The hand-ins share the cores between them, so each keeps to one.
ENVIRONMENT = {
    "MPLBACKEND": "Agg",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "VECLIB_MAXIMUM_THREADS": "1",
    "LOKY_MAX_CPU_COUNT": "1",
}
#: How long past its limit a worker waits for the supervisor before it ends itself.
GRACE_SECONDS = 5
#: A step, and the index of a statement in it.
Place = tuple[str, int]


@dataclass(frozen=True)
class Job:
    """Cells and otter test files to run, each under the name of its step."""

    cells: dict[str, str]
    tests: dict[str, str]
    hidden: bool = True
    #: The cells whose outputs are wanted.
    recorded: tuple[str, ...] = ()
    skipped: tuple[Place, ...] = ()
    #: The checks beside the master. With None, those that the notebook carries count.
    checks: dict[str, str] | None = field(default_factory=dict)


def work(job: Job, scratch: Path, events: Connection, seconds: float) -> None:
    """Run the job in `scratch`, then wait to be killed along with any children."""
    _detach(scratch)
    pid = os.getpid()

    def report(**event: object) -> None:
        if os.getpid() != pid:  # The notebook forked, and this is the copy.
            os._exit(0)
        events.send_bytes(json.dumps(event).encode())

    try:
        _run(job, report, seconds)
    except MachineFailure as failure:
        report(machine=str(failure))
    report(finished=True)
    threading.Event().wait()


def _run(job: Job, report: Callable[..., None], seconds: float) -> None:
    # Imported late, so that NumPy starts in the environment that was just set.
    from svmlib.course.homework.own_checks import grade_with
    from svmlib.course.homework.running.cases import blame_the_machine, run_cases
    from svmlib.course.homework.running.recording import Recorder
    from svmlib.course.homework.running.shell import GradingShell
    from svmlib.course.homework.running.statements import statements
    from svmlib.course.homework.student import canonical_id

    if any(re.search("SV[CR]|ClassSVM", source) for source in job.cells.values()):
        _compile_the_solver()
    if job.checks is not None:
        grade_with(job.checks)
    shell, recorder = GradingShell.start(), Recorder(job.recorded)
    # This timer needs no interpreter lock, so no computation can hold it up.
    faulthandler.dump_traceback_later(seconds + GRACE_SECONDS, exit=True)
    for step, source in job.cells.items():
        if (step, -1) in job.skipped:
            continue
        report(step=step, index=-1, line=0)
        shell.remember(step, source)
        with recorder.cell(step):
            for index, statement in enumerate(statements(source)):
                if (step, index) in job.skipped:
                    continue
                report(step=step, index=index, line=statement.lineno or 0)
                if (error := shell.run(step, statement)) is not None:
                    blame_the_machine(error)
                    said = error.msg if isinstance(error, SyntaxError) else error
                    report(error=f"{type(error).__name__}: {said!s:.300}")
        report(student_id=canonical_id(shell.user_ns.get("STUDENT_ID")))
    for step, source in job.tests.items():
        if (step, -1) not in job.skipped:
            report(step=step, index=-1, line=0)
            report(cases=run_cases(source, shell.user_ns, hidden=job.hidden))
    report(marked=True)
    for step, output in recorder.outputs():
        report(output=[step, output])


def _detach(scratch: Path) -> None:
    # Ctrl-C is for the grader, though Windows sends it to every process of a console.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    folder = scratch / "notebook"
    folder.mkdir()
    os.chdir(folder)
    sys.path.insert(0, str(folder))
    os.environ.update(ENVIRONMENT, IPYTHONDIR=str(scratch))
    nowhere = os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1, 2):
        os.dup2(nowhere, descriptor)
    sys.stdout = sys.stderr = os.fdopen(nowhere, "w", encoding="utf-8")
    _die_with_parent()
    _refuse_to_kill_itself()


def _die_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    if sys.platform == "win32":
        threading.Thread(
            target=lambda: (parent.join(), os._exit(1)), daemon=True
        ).start()
    else:
        os.setsid()
        # A thread would wait for the interpreter lock, which `9**9**9` never yields.
        subprocess.Popen(["/bin/sh", "-c", "read _; kill -9 0"], stdin=parent.sentinel)


def _refuse_to_kill_itself() -> None:
    """Colab users restart their kernel so. Any signal that arrives is from outside."""
    kill = os.kill

    def kill_another(pid: int, number: int) -> None:
        if pid in (0, os.getpid()):
            raise PermissionError("a hand-in cannot restart its kernel")
        kill(pid, number)

    vars(os)["kill"] = kill_another


def _compile_the_solver() -> None:
    """Let numba compile before the clock starts: once, it outlasts a short limit."""
    from svmlib._compiled import pair_solver

    pair_solver()  # It needs every other compiled function.
