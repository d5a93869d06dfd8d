"""Questions on constraints and the KKT conditions."""

from fractions import Fraction

from svmlib.course.quiz import Choice, Draw, Number, linear, question, tex
from svmlib.course.quiz.bank._pencil import (
    added,
    combination,
    dot,
    listed,
    minus,
    nonzero_point,
    times,
)

PRIMAL, DUAL = "primal feasibility", "dual feasibility"
SLACKNESS = "complementary slackness"


@question(lecture=5, minutes=4)
def broken_kkt_condition(draw: Draw) -> Choice:
    x, normals = nonzero_point(draw, 3), [nonzero_point(draw, 2) for _ in range(2)]
    (s, t), (u, v) = normals
    draw.require(s * v != t * u)
    # One fault shows only in the multipliers and the others only in the constraints'
    # values, so every variant needs both worked out.
    faults = [(), (PRIMAL,), (SLACKNESS,)]
    outcomes = [*faults, *((DUAL, *fault) for fault in faults)]
    broken, slack = draw.choice(outcomes), draw.integer(1, 3)
    multiplier = draw.integer(2, 3) * (-1 if DUAL in broken else 1)
    pairs = (
        [(multiplier, slack), (0, 0)]
        if SLACKNESS in broken
        else [(multiplier, 0), (0, -slack if PRIMAL in broken else slack)]
    )
    alpha, values = zip(*draw.sample(pairs), strict=True)
    offsets = [value - dot(a, x) for value, a in zip(values, normals, strict=True)]
    gradient = combination(alpha, normals)
    p = minus(x, gradient)
    constraints = [
        rf"c_{i} = {linear(a, k)} \ge 0"
        for i, (a, k) in enumerate(zip(normals, offsets, strict=True), 1)
    ]
    products = [a * c for a, c in zip(alpha, values, strict=True)]
    needs = {
        DUAL: rf"$\alpha_i \ge 0$, and the multipliers are {listed(alpha)}",
        PRIMAL: rf"$c_i \ge 0$, and the values are {listed(values)}",
        SLACKNESS: rf"$\alpha_i c_i = 0$, and the products are {listed(products)}",
    }
    found = {
        name: f"""{name.capitalize()} {"fails" if name in broken else "holds"}: it needs
        {need}."""
        for name, need in needs.items()
    }
    options = {names: " and ".join(names) or "none of them" for names in outcomes}
    unknowns = [r"\alpha_1", r"\alpha_2"]
    equations = [
        f"{linear(row, symbols=unknowns)} = {entry}"
        for row, entry in zip(zip(*normals, strict=True), gradient, strict=True)
    ]
    return Choice(
        rf"""We minimise $F = \tfrac12 \|x - p\|^2$, where $p = {tex(p)}$, subject to
        {listed(constraints)}. The Lagrangian is $L = F - \alpha_1 c_1 - \alpha_2 c_2$.
        At $x = {tex(x)}$, take the multipliers that satisfy stationarity. Which of the
        other KKT conditions fail?""",
        right=options[broken],
        wrong=[
            (option, " ".join(found[c] for c in found if (c in names) != (c in broken)))
            for names, option in options.items()
            if names != broken
        ],
        solution=rf"""Stationarity says that $\alpha_1 \nabla c_1 + \alpha_2 \nabla c_2$
        equals $\nabla F = x - p$. That reads {listed(equations)}, so
        $\alpha = {tex(alpha)}$. {" ".join(found.values())}""",
        given={"p": p, "normals": normals, "offsets": offsets, "x": x},
    )


@question(lecture=5, minutes=4)
def multiplier_of_nearest_probabilities(draw: Draw) -> Number:
    kept = [Fraction(n, 10) for n in draw.sample(range(2, 14), 2)]
    low, j = Fraction(draw.nonzero(-6, 2), 10), draw.integer(1, 3)
    nu = (1 - kept[0] - kept[1]) / 2
    alpha = -low - nu
    draw.require(alpha > 0 and nu and min(kept) + nu > 0 and (10 * nu).denominator == 1)
    p = [*kept[: j - 1], low, *kept[j - 1 :]]
    shown, x = tex(map(float, p)), [max(0, float(entry + nu)) for entry in p]
    return Number(
        rf"""We minimise $F = \tfrac12 \|x - p\|^2$, where $p = {shown}$,
        subject to $x_1 + x_2 + x_3 = 1$ and every $x_i \ge 0$. The Lagrangian is

        $$
        L = F - \sum_i \alpha_i x_i - \nu \Bigl(\sum_i x_i - 1\Bigr).
        $$

        At the solution $x_{j} = 0$ and the other two are positive. What is
        $\alpha_{j}$?""",
        answer=alpha,
        wrong=[
            (0, "It is the inactive constraints whose multipliers must be 0."),
            (
                -low,
                r"That leaves out $\nu$, which appears in every coordinate's equation.",
            ),
            (
                nu,
                r"""That is $\nu$, the multiplier of the equality. Now use it to find
                $\alpha$.""",
            ),
        ],
        solution=rf"""Stationarity says $x_i = p_i + \alpha_i + \nu$. The two positive
        coordinates have $\alpha_i = 0$, by complementary slackness, and they sum to 1.
        So ${tex(float(sum(kept)))} + 2\nu = 1$, which gives $\nu = {tex(float(nu))}$
        and $x = {tex(x)}$. The equation for $x_{j}$ reads
        $0 = {added(map(float, (low, nu)))} + \alpha_{j}$, so
        $\alpha_{j} = {tex(float(alpha))}$.""",
        given={"p": p, "j": j},
    )


@question(lecture=5, minutes=3)
def multiplier_at_a_maximum(draw: Draw) -> Number:
    a = tuple(draw.sample((1, 2, 3), 2))
    gains, limit = draw.point(2, 9), draw.integer(2, 9)
    excess, square = dot(a, gains) - limit, dot(a, a)
    alpha = Fraction(excess, square)
    draw.require(alpha > 0 and alpha.denominator in (2, 5))
    coordinates = [
        f"x_{j + 1} = {gains[j]} - " + linear([a[j]], symbols=[r"\alpha"])
        for j in (0, 1)
    ]
    return Number(
        rf"""We maximise $F = {linear(gains)} - \tfrac12 \|x\|^2$ subject to $c \ge 0$,
        where $c = {limit} - ({linear(a)})$. The Lagrangian is $L = F + \alpha c$. What
        is $\alpha$ at the solution?""",
        answer=alpha,
        wrong=[
            (
                0,
                f"""That would leave $x$ at the unconstrained maximum ${tex(gains)}$,
                which is infeasible.""",
            ),
            (
                -alpha,
                r"""That solves $\nabla F = \alpha \nabla c$, the equation for a
                minimum. With $L = F + \alpha c$ the multiplier of a maximum is not
                negative either.""",
            ),
            (
                excess,
                r"""That is by how much the unconstrained maximum breaks the constraint.
                Each unit of $\alpha$ mends $\|\nabla c\|^2$ of it.""",
            ),
        ],
        solution=rf"""Stationarity, $\nabla F + \alpha \nabla c = 0$, gives
        {listed(coordinates)}. Put these into the constraint:
        $c = {square} \alpha - {excess}$. With $\alpha = 0$ that is negative, so
        complementary slackness leaves $c = 0$. Then $\alpha = {tex(alpha)}$, which is
        not negative, and $x = {tex(minus(gains, times(alpha, a)))}$.""",
        given={"gains": gains, "a": a, "limit": limit},
    )


@question(lecture=5, minutes=3)
def dual_of_a_linear_programme(draw: Draw) -> Number:
    costs, a = draw.sample(range(2, 10), 3), draw.sample(range(2, 7), 3)
    need = draw.integer(2, 9)
    ratios = [Fraction(cost, entry) for cost, entry in zip(costs, a, strict=True)]
    best = min(ratios)
    draw.require(len(set(ratios)) == 3)
    brackets = [
        f"{cost} - {entry} \\alpha" for cost, entry in zip(costs, a, strict=True)
    ]
    return Number(
        rf"""We minimise $F = {linear(costs)}$ subject to $c = {linear(a, -need)} \ge 0$
        and every $x_j \ge 0$. The Lagrangian is $L = F - \alpha c - \sum_j \mu_j x_j$.
        What is $\alpha$ at the solution of the dual?""",
        answer=best,
        wrong=[
            (
                max(ratios),
                r"""That needs some $\mu_j < 0$. The multiplier must respect the limit
                from every $x_j$, so the least limit decides.""",
            ),
            (need * best, "That is the optimal value of the dual, not its multiplier."),
            (
                1 / best,
                r"""The ratio is upside down: $\alpha$ is a cost per unit of the
                constraint.""",
            ),
        ],
        solution=rf"""The Lagrangian is affine in each $x_j$, so its infimum is
        $-\infty$ unless every coefficient is 0. That makes the $\mu_j$ equal to
        {listed(brackets)}. None may be negative, so $\alpha$ is at most each of
        {listed(ratios)}. What is left of the Lagrangian is $W = {need} \alpha$, which
        is greatest at $\alpha = {tex(best)}$.""",
        given={"costs": costs, "a": a, "need": need},
    )


@question(lecture=5, minutes=1)
def multiplier_of_an_active_constraint() -> Choice:
    return Choice(
        r"""We minimise $x^2$ subject to $x \ge 0$, with the Lagrangian
        $L = x^2 - \alpha x$. What holds at the solution?""",
        right=r"The constraint is active, and $\alpha = 0$.",
        wrong=[
            (
                r"The constraint is active, and $\alpha > 0$.",
                r"""A positive multiplier forces an active constraint, but the converse
                fails. Here stationarity gives $\alpha = 2x = 0$.""",
            ),
            (
                r"The constraint is inactive, and $\alpha = 0$.",
                """The constraint could be removed without changing the solution. But
                active means that it holds with equality, and it does.""",
            ),
            (
                r"The constraint is inactive, and $\alpha > 0$.",
                """Complementary slackness forbids that in any problem: an inactive
                constraint has a zero multiplier.""",
            ),
        ],
        solution=r"""The solution is $x = 0$, where the constraint holds with equality,
        so it is active. Stationarity, $2x - \alpha = 0$, gives $\alpha = 0$. Both
        factors of $\alpha x = 0$ may vanish at once.""",
    )


@question(lecture=5, minutes=1)
def what_gives_strong_duality() -> Choice:
    return Choice(
        """A minimisation problem has a finite optimal value, and functions that are
        smooth everywhere. Which further fact guarantees that there is no duality
        gap?""",
        right="The objective is convex and the constraints are affine.",
        wrong=[
            (
                "The objective is convex and so is the feasible set.",
                """Convexity alone can leave a gap. It needs a constraint qualification
                too, such as Slater's condition.""",
            ),
            (
                "Some point meets every constraint with strict inequality.",
                """That is Slater's condition, which closes the gap only in a convex
                problem.""",
            ),
            (
                "The dual function is concave.",
                "It is concave in every problem, with or without a gap.",
            ),
        ],
        solution="""Strong duality follows from two things together: a convex problem,
        and a constraint qualification. Affine constraints keep the problem convex and
        are themselves a qualification. The SVM is of this kind.""",
    )
