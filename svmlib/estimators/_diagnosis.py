"""Putting into words why a fit is not certified, and what to do about it."""

import numpy as np

from svmlib._core.arrays import EPS, Matrix
from svmlib.certificate import Certificate, ScaledCertificate
from svmlib.kernels import Kernel
from svmlib.solvers.auto import PairFit, Training


def has_vanished(fit: PairFit, kernel: Kernel, vectors: Matrix) -> bool:
    """Whether an uncertified fit's ``|w|^2`` is lost in the rounding of its terms.

    A machine with nu seeks the shortest w, so its optimum is then lost too.
    """
    proof = fit.certificate
    if proof.converged or not (proof.convex and fit.rows.size):
        return False
    terms = np.abs(fit.beta) @ np.sqrt(np.abs(kernel.diagonal(vectors)))
    return bool(1 / fit.margin <= (4 * EPS) ** 0.5 * terms)


def explain_svc(fits: list[PairFit], training: Training) -> str | None:
    """Return what `explain` does, minding that a hard margin may not exist."""
    if not np.isinf(training.bounds).any():
        return explain("SVC", fits, "lower C")
    sure = training.kernel.separates_distinct_points
    doubt = "" if sure else " The classes may not be separable."
    return explain("SVC", fits, "use a finite C", doubt)


def explain(name: str, fits: list[PairFit], relax: str, doubt: str = "") -> str | None:
    """Return the text of the warning that these fits call for, if any.

    ``relax`` says how to make this machine's problem easier.
    """
    failed = [fit for fit in fits if not fit.certificate.converged]
    if not failed:
        return None
    fit = max(failed, key=lambda fit: fit.certificate.kkt_violation)
    proof = fit.certificate
    if not all(each.certificate.convex for each in failed):
        return (
            "The kernel is indefinite (not positive semidefinite) on these points, so "
            "the problem is not convex and this fit has no certificate of optimality. "
            'Use a valid kernel such as "rbf"; svmlib.kernels.check_validity shows '
            "the vector that fails."
        )
    scope = f" for {len(failed)} of {len(fits)} pairs of classes" if fits[1:] else ""
    remedy = _cause_and_remedy(fit, relax, doubt)
    return f"{name} did not converge{scope}: {shortcoming(proof)}. {remedy}"


def shortcoming(proof: Certificate) -> str:
    """Say by how much a certificate misses its tolerance."""
    whole = "its scale" if isinstance(proof, ScaledCertificate) else "the primal value"
    gap = f"{proof.gap:.1g} ({proof.relative_gap:.1g} of {whole})"
    if np.isinf(proof.primal):
        gap = "infinite (no feasible hyperplane was found)"
    return (
        f"the duality gap is {gap} and the KKT violation "
        f"is {proof.kkt_violation:.1g}, give or take {proof.rounding:.1g} of rounding, "
        f"against tol={proof.tol:g}"
    )


def _cause_and_remedy(fit: PairFit, relax: str, doubt: str) -> str:
    easier = f"Scale the features (StandardScaler), {relax}"
    proof = fit.certificate
    if fit.stop_code in ("max_iter", "max_time") and proof.rounding < proof.tol:
        switch = (
            ' use solver="auto",' if fit.solver in ("primal", "dual", "smo") else ""
        )
        return (
            f"The {fit.solver!r} solver {fit.stopped}.{doubt} {easier},{switch} or "
            "raise that limit."
        )
    if fit.concavity * np.abs(fit.beta).max(initial=0) > proof.rounding / 2:
        return (
            f"The Gram matrix has a small negative eigenvalue, {-fit.concavity:.1g}, "
            "as it will if it was computed or stored in float32. Compute it in float64 "
            f"from the start, {relax}, or raise tol."
        )
    stop = f" (the {fit.solver!r} solver {fit.stopped})" if fit.stopped else ""
    return (
        f"The precision of float64 does not suffice for this problem{stop}. {easier}, "
        "choose a less extreme gamma or degree, or raise tol."
    )
