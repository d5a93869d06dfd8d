"""Run many hand-ins on many cores, or take their outcomes from an earlier run."""

import threading
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import replace
from pathlib import Path

from tqdm import tqdm

from svmlib.course.homework.instructor.grading import state
from svmlib.course.homework.instructor.releasing.assignment import Assignment
from svmlib.course.homework.running.notebook import Cell, Notebook
from svmlib.course.homework.running.outcome import MachineFailure, Outcome
from svmlib.course.homework.running.supervisor import Limits, run_job
from svmlib.course.homework.running.worker import Job


def job_for(assignment: Assignment, notebook: Notebook) -> Job:
    """Return what has to be run to grade a notebook, and to show it to a marker."""
    sections = assignment.layout.sections(notebook.cells)
    read = [c for q in assignment.marked for c in sections.get(q.name, [])]
    was_cleared = not any(cell.outputs for cell in read)
    recorded = tuple(cell.step for cell in read if cell.kind == "code" and was_cleared)
    code = notebook.code(assignment.term)
    return Job(code, assignment.tests, recorded=recorded, checks=assignment.checks)


def with_outputs(notebook: Notebook, outcome: Outcome) -> list[Cell]:
    """Return the cells, with what the grader's run drew where none was saved."""
    return [
        replace(cell, outputs=outcome.outputs.get(cell.step, cell.outputs))
        for cell in notebook.cells
    ]


def run_all(
    jobs: list[Job], state_folder: Path, limits: Limits, n_jobs: int
) -> list[Outcome | MachineFailure]:
    """Return the outcome of each job. A failure of the machine is never stored."""
    keys = [state.job_key(job) for job in jobs]
    results: dict[str, Outcome | MachineFailure] = {}
    waiting: dict[str, list[Job]] = defaultdict(list)
    for key, job in zip(keys, jobs, strict=True):
        if (stored := state.load(state_folder, key, limits)) is not None:
            results[key] = stored
        else:
            waiting[key].append(job)

    cancel = threading.Event()

    def run(key: str) -> str:
        try:
            results[key] = outcome = run_job(waiting[key][0], limits, cancel)
            state.save(state_folder, key, outcome, limits)
        except MachineFailure as failure:
            results[key] = failure
        return key

    done = len(jobs) - sum(map(len, waiting.values()))
    pool = ThreadPoolExecutor(n_jobs)
    try:
        with tqdm(total=len(jobs), initial=done, unit=" notebooks") as progress:
            for future in as_completed([pool.submit(run, key) for key in waiting]):
                progress.update(len(waiting[future.result()]))
    finally:
        cancel.set()
        pool.shutdown(cancel_futures=True)
    return [results[key] for key in keys]
