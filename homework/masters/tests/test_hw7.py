"""Set 7 through the real grader: other right answers, and typical wrong ones."""

import cvxopt
import numpy as np
import pytest
from sklearn.metrics import average_precision_score, roc_auc_score
from sklearn.svm import NuSVC

from svmlib.course.homework.checking import Trial, verify
from svmlib.course.homework.sets import electives
from svmlib.course.homework.student import Student

DIFFERENT = {
    # The normal equations, whose shortest solution is not C r if K is singular.
    "q1": """
        def weighted_ridge(K, y, C):
            values, vectors = np.linalg.eigh(K)
            kept = values > 1e-10
            root = vectors[:, kept] * np.sqrt(values[kept])
            A = np.column_stack([root, np.ones(len(y))])
            penalty = np.diag([1] * kept.sum() + [0])
            *w, b = np.linalg.solve(A.T * C @ A + penalty, A.T @ (C * y))
            return list(root @ (w / values[kept])), b
        """,
    # Counts the pairs of equal words, and never builds a feature.
    "q2": """
        def strand_gram(strings, p):
            def words(x):
                x += "-" + electives.other_strand(x)
                found = [x[i : i + p] for i in range(len(x) + 1 - p)]
                return [word for word in found if "-" not in word]

            lists = [words(x) for x in strings]
            return [[sum(map(z.count, x)) for z in lists] for x in lists]
        """,
    # The lecture's basis, found afresh for each landmark.
    "q3": """
        def greedy_features(K, D):
            Z, Phi = [], np.zeros((len(K), 0))
            while len(Z) < D:
                Z.append(np.diag(K - Phi @ Phi.T).argmax())
                values, vectors = np.linalg.eigh(K[Z][:, Z])
                Phi = K[:, Z] @ vectors / np.sqrt(values) @ vectors.T
            return np.array(Z), Phi
        """,
    # The max-min formula, with no pooling.
    "q4": """
        def isotonic(scores, y):
            levels = np.unique(scores)
            count = np.r_[0, [np.sum(scores <= s) for s in levels]]
            total = np.r_[0, [np.sum(y[scores <= s] > 0) for s in levels]]
            p = [
                max(
                    np.min((total[k:] - total[i]) / (count[k:] - count[i]))
                    for i in range(k)
                )
                for k in range(1, len(count))
            ]
            return np.interp(scores, levels, p)
        """,
    "q5": """
        ranking_high = [1] * 3 + [-1] * negatives
        ranking_high.insert(3 + wrong_pairs, 1)
        ranking_low = [-1] * (negatives + 4)
        for k in range(4):
            ranking_low[k + (wrong_pairs + k) // 4] = 1
        """,
    # SMO, at a loose tolerance, with the bias that it ends on.
    "q7": """
        def fit_quantile(K, y, C, tau):
            lower, upper, beta, g = C * (tau - 1), C * tau, 0 * y, y.copy()
            while True:
                i = np.where(beta < upper, g, -np.inf).argmax()
                j = np.where(beta > lower, g, np.inf).argmin()
                if g[i] - g[j] < 1e-3:
                    return beta, (g[i] + g[j]) / 2
                top = (g[i] - g[j]) / max(K[i, i] + K[j, j] - 2 * K[i, j], 1e-12)
                t = min(top, upper - beta[i], beta[j] - lower)
                beta[i], beta[j] = beta[i] + t, beta[j] - t
                g -= t * (K[i] - K[j])
        """,
    # Tries every vector of halves.
    "q8": """
        from itertools import product

        halves = np.array(list(product([0, 0.5, 1], repeat=6)))
        halves = halves[(halves @ y_six == 0) & np.isclose(halves.mean(1), nu_six)]
        alpha_hand = min(halves, key=lambda a: abs(a * y_six @ x_six)).tolist()
        w_hand = alpha_hand * y_six @ x_six
        on = np.equal(alpha_hand, 0.5)
        A = np.c_[[1, 1], -y_six[on]]
        b_hand, rho_hand = np.linalg.solve(A, -w_hand * x_six[on])
        """,
}
BIAS = 'np.quantile(y - K @ beta, tau, method="inverted_cdf")'
FEATURE = "(K[z] - Phi @ Phi[z]) / np.sqrt(squares[z])"
LEVELS = "np.repeat(positives / sizes, spans.astype(int))[level]"


def graded_with(grade, **answers):
    return grade(7, q9="", **answers)  # The experiment is slow, and earns nothing here.


def assert_named(graded, **hints):
    assert {
        q: hint for q, hint in hints.items() if hint not in graded.feedback[q]
    } == {}


def test_three_quarters_are_automatic(assignment):
    assert assignment(7).automatic_points >= 0.75 * assignment(7).points


def test_a_different_solution_earns_full_marks(grade):
    graded = graded_with(grade, **DIFFERENT)
    assert (graded.row["status"], graded.lost) == ("ok", {})


def test_slips_lose_their_own_points(grade):
    graded = graded_with(
        grade,
        q1=("np.diag(1 / C)", "np.eye(len(y)) / C.mean()"),
        q2=("len(s) - p + 1", "len(s) - p"),
        q3=("squares.argmax()", "np.argsort(-np.diag(K))[column]"),
        q4=(
            "scores, return_inverse",
            "scores + np.arange(len(y)) / 1e9, return_inverse",
        ),
        q5=("[0, 0, 0, wrong_pairs]", "[0, 0, 5, wrong_pairs - 5]"),
        q7=(BIAS, "np.mean(y - K @ beta)"),
        q8=("b_hand = -w_hand", "b_hand = w_hand"),
    )
    lost = {"q1": 6, "q2": 5, "q3": 4, "q4": 4, "q5": 4, "q7": 7, "q8": 5}
    assert graded.lost == lost
    assert_named(
        graded,
        q1="each point has its own C_i",
        q2="up to the one that ends the string",
        q3="change after every landmark",
        q4="one block for each distinct score",
        q5="least afford a negative",
        q7="averaged over points at a bound",
        q8="The sign of b",
    )


def test_misreadings_are_named(grade):
    graded = graded_with(
        grade,
        q1=("np.diag(1 / C)", "np.diag(C)"),
        q2=("electives.other_strand(x)", "electives.other_strand(x)[::-1]"),
        q3=(FEATURE, "(K[z] - Phi @ Phi[z]) / squares[z]"),
        q4=("while blocks", "if blocks"),
        q5=("return labels", "return labels[::-1]"),
        q7=("[C * tau, C * (1 - tau)]", "[C * (1 - tau), C * tau]"),
        q8=("3 * nu_six - depth", "3 * nu_six - (2 - depth)"),
    )
    lost = {"q1": 12, "q2": 8, "q3": 10, "q4": 12, "q5": 8, "q7": 12, "q8": 10}
    assert graded.lost == lost
    assert_named(
        graded,
        q1="1 / C_i that joins the diagonal",
        q2="also read backwards",
        q3="not by its square",
        q4="out of order with the one before it",
        q5="starts with the highest score",
        q7="The ends are swapped",
        q8="filled first",
    )


def test_shortcuts_are_named(grade):
    graded = graded_with(
        grade,
        q1="""
            def weighted_ridge(K, y, C):
                return np.linalg.solve(K + np.diag(1 / C), y - y.mean()), y.mean()
            """,
        q2=("m[u] * n[u]", "m[u] * n[u] / 2"),
        q3="greedy_features = lambda K, D: (range(D), K[:, :D])",
        q4=(LEVELS, f"np.sort({LEVELS})"),
        q7=(
            BIAS,
            'np.mean((y - K @ beta)[h[:l] - beta > 1e-5] if C < 1 else answer["y"])',
        ),
        q8=("rho_hand = ", "rho_hand = 1 + 0 * "),
    )
    assert graded.lost == {"q1": 12, "q2": 5, "q3": 10, "q4": 12, "q7": 7, "q8": 5}
    assert_named(
        graded,
        q1="Centring y does not find it",
        q2="nothing is averaged",
        q3="plain columns of K",
        q4="in the order of the scores",
        q7="β is optimal, but b",
        q8="The level is not 1",
    )


def with_the_bias(assignment, bias):
    """Return the master's answer to question 7, with another rule for the bias."""
    cells = assignment(7).solutions.cells
    (source,) = (cell.source for cell in cells if BIAS in cell.source)
    env = {"np": np, "cvxopt": cvxopt, "bias": bias}
    exec(source.replace(BIAS, "bias(y - K @ beta, beta / C, tau)"), env)
    return env


def middle_of_the_interval(slack):
    def bias(g, share, tau):
        can_rise, can_fall = share < tau - slack, share > tau - 1 + slack
        return (g[can_rise].max() + g[can_fall].min()) / 2

    return bias


def test_the_threshold_that_question_7_advises_passes_on_any_data(assignment):
    env = with_the_bias(assignment, middle_of_the_interval(1 / 100))
    for seed in range(60):
        trial = Trial(env, np.random.default_rng(seed), "any")
        electives.bias_is_optimal_with_free_points(trial)
        electives.bias_is_optimal_with_no_free_point(trial)


@pytest.mark.parametrize(
    ("bias", "hint"),
    [
        (lambda g, share, tau: np.quantile(g, tau), "np.quantile interpolates"),
        (middle_of_the_interval(1e-12), "stops just inside the box"),
    ],
)
def test_a_nearly_right_bias_always_fails_and_is_named(assignment, bias, hint):
    env = with_the_bias(assignment, bias)
    for seed in range(10):
        trial = Trial(env, np.random.default_rng(seed), "any")
        with pytest.raises(AssertionError, match=hint):
            electives.bias_is_optimal_with_free_points(trial)


def test_borrowed_and_trivial_work_earns_nothing(grade, assignment):
    friend = f"Student('s2345', term={assignment(7).term!r})"
    graded = graded_with(
        grade,
        q1="weighted_ridge = lambda K, y, C: (0 * y, C @ y / C.sum())",
        q2="strand_gram = lambda strings, p: np.ones((len(strings), len(strings)))",
        q3="greedy_features = lambda K, D: ([0] * D, np.zeros((len(K), D)))",
        q4="isotonic = lambda scores, y: 0 * scores + np.mean(y > 0)",
        q5=(
            "def ranking",
            f"negatives, wrong_pairs = electives.ranking_task({friend})\ndef ranking",
        ),
        q7="fit_quantile = lambda K, y, C, tau: (0 * y, np.quantile(y, tau))",
        q8=(
            "towards = ",
            f"x_six, y_six, nu_six = electives.six_points({friend})\ntowards = ",
        ),
    )
    assert graded.row["total"] == "0"
    assert_named(graded, q1="duality gap", q4="negative multiplier", q7="no b brings P")


def test_the_personal_questions_agree_with_the_libraries_for_every_student(assignment):
    answers = [
        cell.source
        for cell in assignment(7).solutions.cells
        if cell.cell_type == "code"
        and cell.metadata.get("question") in ("q5", "q8")
        and not cell.source.startswith("grader")
    ]
    seen = set()
    for n in range(30):
        env = {"np": np, "electives": electives, "STUDENT_ID": f"s{n}"}
        env["me"] = Student(f"s{n}", term="any")
        exec("\n".join(answers), env)
        for check in "first_ranking_has_high_precision", "bias_and_level_are_optimal":
            verify(f"electives.{check}", env, "any")
        high, low = env["ranking_high"], env["ranking_low"]
        scores = -np.arange(len(high))
        area = 1 - env["wrong_pairs"] / (4 * env["negatives"])
        assert np.allclose([roc_auc_score(r, scores) for r in (high, low)], area)
        assert average_precision_score(low, scores) <= 0.45
        data = env["x_six"][:, None], env["y_six"]
        model = NuSVC(kernel="linear", nu=env["nu_six"], tol=1e-9).fit(*data)
        scaled = np.divide([env["w_hand"], env["b_hand"]], env["rho_hand"])
        assert np.allclose(scaled, [*model.coef_[0], *model.intercept_], atol=1e-4)
        seen.add(data[0].tobytes())
    assert len(seen) == 30


def test_an_id_draws_the_personal_data_that_it_always_did():
    me = Student("s4711", term="any")
    x, y, nu = electives.six_points(me)
    assert electives.ranking_task(me) == (49, 16)
    assert [*x, *y, 6 * nu] == [7, 4, -2, 1, -1, -6, -1, -1, 1, -1, 1, 1, 3]
