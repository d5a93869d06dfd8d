"""Questions on solvers."""

from fractions import Fraction

from svmlib.course.quiz import Choice, Draw, Number, question, table, tex
from svmlib.course.quiz.bank._pencil import dot, listed, sign


@question(lecture=14, minutes=3)
def one_step_of_smo(draw: Draw) -> Number:
    C = draw.integer(3, 6)
    y = (sign(draw), sign(draw))
    alpha = draw.point(1, C - 1)
    g = (draw.nonzero(-2, 6), draw.nonzero(-6, 2))
    first, second, shared = draw.integer(2, 5), draw.integer(2, 5), draw.integer(1, 3)
    slope, curvature = g[0] - g[1], first + second - 2 * shared
    draw.require(slope > 0 and curvature > 1 and shared**2 < first * second)
    beta = (y[0] * alpha[0], y[1] * alpha[1])
    upper, lower = max(0, y[0] * C), min(0, y[1] * C)
    peak, up, down = Fraction(slope, curvature), upper - beta[0], beta[1] - lower
    t = min(peak, up, down)
    limits = [
        (
            peak,
            "That is the top of the parabola, but a multiplier meets its bound first.",
        ),
        (up, rf"That takes $\beta_1$ to its bound {upper}, but the step ends sooner."),
        (
            down,
            rf"That takes $\beta_2$ to its bound ${lower}$, but the step ends sooner.",
        ),
    ]
    draw.require(len({peak, up, down}) == 3 and peak.denominator > 1)
    rows = [(i + 1, f"${y[i]:+}$", beta[i], g[i]) for i in range(2)]
    data = table(["$i$", "$y_i$", r"$\beta_i$", "$g_i$"], rows)
    return Number(
        rf"""A step of SMO with $C = {C}$ adds $t$ to the signed multiplier
        $\beta_1 = y_1\alpha_1$, and takes $t$ from $\beta_2$. The slope of the dual
        objective along $\beta_i$ is $g_i$. Here $K_{{11}} = {first}$,
        $K_{{22}} = {second}$ and $K_{{12}} = {shared}$. {data} What is $t$?""",
        answer=t,
        wrong=[limit for limit in limits if limit[0] != t],
        solution=rf"""The slope is $g_1 - g_2 = {slope}$ and the curvature is
        $K_{{11}} + K_{{22}} - 2K_{{12}} = {curvature}$, so the objective peaks at
        $t = {tex(peak)}$. But $\beta_1$ can rise only by {up}, to {upper}, and
        $\beta_2$ can fall only by {down}, to ${lower}$. The least of the three is
        ${tex(t)}$.""",
        given={
            "C": C,
            "y": y,
            "beta": beta,
            "g": g,
            "K": [[first, shared], [shared, second]],
        },
    )


@question(lecture=14, minutes=3)
def violation_of_an_iterate(draw: Draw) -> Number:
    C = draw.integer(2, 5)
    free = draw.integer(1, C - 1)
    kinds = [(1, 0), (-1, 0), (1, C), (-1, C), (1, free), (-1, free)]
    y, alpha = zip(*draw.sample(kinds), strict=True)
    g = draw.sample(range(-6, 7), 6)
    beta = [label * a for label, a in zip(y, alpha, strict=True)]
    draw.require(dot(beta, y) > dot(beta, g))  # Or no kernel could give this gradient.
    up = [i for i in range(6) if beta[i] < max(0, y[i] * C)]
    low = [i for i in range(6) if beta[i] > min(0, y[i] * C)]
    b_lo, b_hi = max(g[i] for i in up), min(g[i] for i in low)
    unsigned = max(g[i] for i in range(6) if alpha[i] < C) - min(
        g[i] for i in range(6) if alpha[i] > 0
    )
    among_free = [g[i] for i in up if i in low]
    rows = [(i + 1, f"${y[i]:+}$", alpha[i], g[i]) for i in range(6)]
    data = table(["$i$", "$y_i$", r"$\alpha_i$", "$g_i$"], rows)
    return Number(
        rf"""SMO has reached these multipliers, with $C = {C}$. The bias that would put
        point $i$ on its margin line is $g_i$. {data} The KKT conditions set lower and
        upper limits on the bias. By how much does the greatest lower limit exceed the
        least upper limit?""",
        answer=b_lo - b_hi,
        wrong=[
            (
                max(g) - min(g),
                """A point at a bound limits the bias from one side only, so not every
                pair counts.""",
            ),
            (
                unsigned,
                r"""That ignores the labels. A negative point with $\alpha_i = 0$ sets
                an upper limit, and one with $\alpha_i = C$ a lower limit.""",
            ),
            (
                max(among_free) - min(among_free),
                """That compares only the free support vectors. The other points set
                limits too.""",
            ),
        ],
        solution=rf"""A point requires $b \ge g_i$ if $y_i\alpha_i$ can still rise:
        these are points {listed(i + 1 for i in up)}, whose greatest $g_i$ is ${b_lo}$.
        It requires $b \le g_i$ if $y_i\alpha_i$ can still fall: points
        {listed(i + 1 for i in low)}, whose least $g_i$ is ${b_hi}$. The KKT violation
        is the difference, {b_lo - b_hi}.""",
        given={"C": C, "y": y, "alpha": alpha, "g": g},
    )


@question(lecture=14, minutes=3)
def second_order_partner(draw: Draw) -> Choice:
    top = draw.integer(1, 3)
    slopes = [draw.integer(-6, -3), *sorted(draw.sample(range(1, 8), 3))]
    curvatures = draw.sample(range(1, 10), 4)
    gains = [Fraction(s * s, 2 * c) for s, c in zip(slopes, curvatures, strict=True)]
    # The downhill point, the nearest, the best and the steepest are all different.
    draw.require(gains[0] > gains[2] > max(gains[1], gains[3]))
    draw.require(curvatures[1] < min(curvatures[2:]))
    names = draw.sample("PQRS")
    rows = sorted(zip(names, [top - s for s in slopes], curvatures, strict=True))
    return Choice(
        rf"""SMO will raise $\beta_i = y_i\alpha_i$, along which the dual has the slope
        $g_i = {top}$. Each of four other multipliers is free to fall. $D_{{ij}}$ is the
        distance between points $i$ and $j$ in feature space.
        {table(["$j$", "$g_j$", "$D_{ij}^2$"], rows)} Which $j$ does second-order
        selection pick?""",
        right=names[2],
        wrong=[
            (
                names[0],
                """Here $g_j > g_i$, so the move goes downhill: the pair is not
                violating.""",
            ),
            (
                names[1],
                "That violator has the least curvature, but its slope is small too.",
            ),
            (
                names[3],
                """That is the maximal violator. Its parabola is steepest, but soon
                turns over.""",
            ),
        ],
        sort=True,
        solution=rf"""Among the $j$ with $g_j < g_i$, it picks the greatest gain
        $(g_i - g_j)^2/(2D_{{ij}}^2)$. For {names[1]}, {names[2]} and {names[3]} the
        gains are {listed(gains[1:])}.""",
        given={"top": top, "rows": rows},
    )


@question(lecture=14, minutes=1)
def why_two_multipliers() -> Choice:
    return Choice(
        "Why does SMO change two multipliers in a step, and not just one?",
        right=r"One alone would break $\sum_i \alpha_i y_i = 0$.",
        wrong=[
            (
                r"One alone would break $0 \le \alpha_i \le C$.",
                """The box limits each multiplier separately, and clipping would take
                care of it.""",
            ),
            (
                "A step needs a point of each class.",
                """The two may share a class. Then one multiplier gains what the other
                loses.""",
            ),
            (
                "The dual is not concave in one multiplier alone.",
                """A concave function is concave along every line, and so along each
                axis.""",
            ),
        ],
        solution=r"""The sum $\sum_i \alpha_i y_i$ must stay at 0, so whatever one term
        gains, another must lose. Two is the fewest that can move.""",
    )


@question(lecture=14, minutes=1)
def evidence_of_convergence() -> Choice:
    return Choice(
        """SMO runs on 100 points with $C = 1$, taking any violating pair at each step.
        Which observation proves that the dual objective is within $0.01$ of its
        maximum?""",
        right="The KKT violation is below $10^{-6}$.",
        wrong=[
            (
                "The last step gained less than $10^{-6}$.",
                "The gain belongs to one pair. Other pairs may have far more to give.",
            ),
            (
                "The last step had $t < 10^{-6}$.",
                "A bound can clip a step at once, however far away the maximum is.",
            ),
            (
                "No prediction has changed for 1000 steps.",
                "The signs of the scores can settle long before their sizes do.",
            ),
        ],
        solution=r"""The violation $v$ looks at all pairs, and the duality gap is at
        most $Clv/2$, which here is below $0.0001$. One step tells only of one pair.""",
    )


@question(lecture=14, minutes=1)
def smaller_cache_and_shrinking() -> Choice:
    return Choice(
        """You switch shrinking on and halve the kernel cache, and SMO again runs until
        it meets the same tolerance. What may have become worse?""",
        right="The time that the fit takes",
        wrong=[
            (
                "The accuracy of the kernel values",
                "A row that has left the cache is computed again, to the same values.",
            ),
            (
                "The guarantee on the points left out",
                """Before it stops, the solver brings those points back and tests them
                all.""",
            ),
            (
                "The bound on the gap",
                """The bound depends on $C$, the number of points and the tolerance.
                None has changed.""",
            ),
        ],
        solution="""Both change the route, and neither changes the problem or the last
        test, which is made on all the points. A row computed again, or a wrong guess,
        costs only time.""",
    )
