"""Questions on slack and the soft margin."""

from fractions import Fraction
from itertools import product

from svmlib.course.quiz import Choice, Draw, Number, question, tex
from svmlib.course.quiz.bank._pencil import (
    data_table,
    dot,
    functional_margins,
    listed,
    scatter,
    sign,
    times,
)


@question(lecture=9, minutes=3)
def soft_margin_objective(draw: Draw) -> Number:
    normal, b = (sign(draw), sign(draw)), draw.integer(-1, 1)
    w = times(Fraction(1, 2), normal)
    C, y = draw.integer(2, 9), draw.sample((1, 1, -1, -1, sign(draw)))
    grid = product(range(-4, 5), repeat=2)
    doubled = {(u, v): normal[0] * u + normal[1] * v + 2 * b for u, v in grid}
    # Wrong, inside the margin, on the margin line, and two beyond it.
    halves = [-draw.integer(3, 5), 1, 2, *draw.point(3, 4)]
    X = [
        draw.choice(x for x in doubled if doubled[x] == label * half)
        for label, half in zip(y, halves, strict=True)
    ]
    draw.require(len(set(X)) == 5)
    margins = functional_margins(X, y, w, b)
    slacks = [1 - margin for margin in margins[:2]]
    half_square = dot(w, w) / 2
    value = half_square + C * sum(slacks)
    figure = scatter(X, y, also="The boundary and the two margin lines are drawn.")
    return Number(
        rf"""The figure shows five points and the classifier with $w = {tex(w)}$ and
        $b = {b}$. Its score is $\pm 1$ on the dashed lines. Give each point the least
        slack that it needs. With $C = {C}$, what is
        $\tfrac12 \|w\|^2 + C \sum_i \xi_i$?""",
        figure=figure.margins(w, b),
        answer=value,
        wrong=[
            (
                half_square + C * slacks[0],
                f"""The point ${tex(X[1])}$ is classified correctly, but it needs slack
                too.""",
            ),
            (
                half_square - C * margins[0],
                """Slack is measured from the point's own margin line, not from the
                boundary.""",
            ),
            (
                half_square + 2 * C,
                """That counts the margin violations. Slack measures how large each one
                is.""",
            ),
        ],
        solution=rf"""The least slack is $\max(0, 1 - y_i f(x_i))$, so the three points
        on or beyond their margin lines have none. The points {listed(X[:2])} have
        $y_i f(x_i)$ equal to {listed(margins[:2])}, so their slacks are
        {listed(slacks)}. With $\tfrac12 \|w\|^2 = {tex(half_square)}$, the objective is
        ${tex(half_square)} + {C} \cdot {tex(sum(slacks))} = {tex(value)}$.""",
        given={"X": X, "y": y, "w": w, "b": b, "C": C},
    )


@question(lecture=9, minutes=2)
def point_that_cannot_be_optimal(draw: Draw) -> Choice:
    C = draw.integer(3, 9)

    def point(kind: str, place: str) -> tuple[str, tuple[int, float]]:
        alpha = {"zero": 0, "free": draw.integer(1, C - 1), "bound": C}[kind]
        low, high = {"wrong": (-9, -1), "in": (1, 9), "on": (10, 10), "out": (11, 19)}[
            place
        ]
        margin = draw.integer(low, high) / 10
        return rf"$\alpha_i = {alpha}$ and $y_i f(x_i) = {tex(margin)}$", (
            alpha,
            margin,
        )

    rules = {
        "zero": r"A point with $\alpha_i = 0$ needs $y_i f(x_i) \ge 1$.",
        "free": r"A point with $0 < \alpha_i < C$ needs $y_i f(x_i) = 1$.",
        "bound": r"A point with $\alpha_i = C$ needs $y_i f(x_i) \le 1$.",
    }
    allowed = {
        (
            "zero",
            "on",
        ): "A point may lie on its margin line and not be a support vector.",
        ("zero", "out"): "A point beyond its margin line is not a support vector.",
        ("free", "on"): "A free support vector lies exactly on its margin line.",
        (
            "bound",
            "on",
        ): "A point at the bound may lie on its margin line, with no slack.",
        ("bound", "in"): "A point inside the margin has slack, so it is at the bound.",
        ("bound", "wrong"): "A soft margin allows mistakes, and each is at the bound.",
    }
    kind, place = draw.choice(
        [("zero", "in"), ("free", "in"), ("free", "out"), ("bound", "out")]
    )
    others = draw.sample(allowed, 3)
    points = [point(kind, place), *(point(*other) for other in others)]
    right, *options = (text for text, _ in points)
    return Choice(
        f"""A soft-margin SVM with $C = {C}$ has been solved exactly, and has the score
        $f$. Which pair of values can *not* belong to one of its training points?""",
        right=right,
        wrong=[
            (option, f"That is possible. {allowed[other]}")
            for option, other in zip(options, others, strict=True)
        ],
        solution=rf"""Complementary slackness puts a point with $\alpha_i > 0$ on or
        inside its margin line, and gives a point with $\alpha_i < C$ no slack.
        {rules[kind]} So {right} cannot go together.""",
        given={"C": C, "points": dict(points)},
    )


@question(lecture=9, minutes=4)
def middle_of_the_optimal_biases(draw: Draw) -> Number:
    C, gap = draw.choice(
        [(Fraction(1, 2), 1), (Fraction(1, 4), 2), (Fraction(1, 6), 3)]
    )
    low, label = draw.integer(-4, 4), sign(draw)
    left, right = draw.sample(range(1, 6), 2)
    xs = [low - left, low, low + gap, low + gap + right]
    y, alpha, w = [-label, -label, label, label], [0, C, C, 0], label * C * gap
    g = [own - w * x for own, x in zip(y, xs, strict=True)]
    floors = [i for i in range(4) if (y[i] > 0) == (alpha[i] == 0)]
    ceilings = [i for i in range(4) if i not in floors]
    least, greatest = max(g[i] for i in floors), min(g[i] for i in ceilings)
    draw.require(least < greatest)
    middle = (least + greatest) / 2
    asks = ["b " + (r"\ge " if i in floors else r"\le ") + tex(g[i]) for i in range(4)]
    shown = data_table(xs, y, (r"$\alpha_i$", alpha))
    return Number(
        rf"""These multipliers solve the dual of a linear soft-margin SVM with one
        feature and $C = {tex(C)}$. The score is $wx + b$. {shown}The optimal biases
        form an interval. What is its midpoint?""",
        answer=middle,
        wrong=[
            (
                (g[1] + g[2]) / 2,
                r"""That uses only the support vectors. A point with $\alpha_i = 0$
                limits $b$ too, since it must stay out of the margin.""",
            ),
            (least, "That is the lower end of the interval."),
            (greatest, "That is the upper end of the interval."),
        ],
        solution=rf"""First $w = \sum_i \alpha_i y_i x_i = {tex(w)}$. A point with
        $\alpha_i = 0$ needs $y_i (w x_i + b) \ge 1$, and one with $\alpha_i = C$ needs
        $y_i (w x_i + b) \le 1$. In order, the four points ask for {listed(asks)}. So
        $b$ runs from ${tex(least)}$ to ${tex(greatest)}$, and the midpoint is
        ${tex(middle)}$.""",
        given={"xs": xs, "y": y, "alpha": alpha, "C": C},
    )


@question(lecture=9, minutes=4)
def multipliers_when_the_penalty_halves(draw: Draw) -> Number:
    gap, span = draw.integer(1, 2), draw.integer(4, 6)
    # With only Q and R at the bound, the score changes by C gap span from P to S. That
    # is more than 2 before C is halved, and less afterwards.
    C = Fraction(draw.integer(1, 5), draw.integer(2, 9))
    half = C / 2
    rise = half * gap * span
    draw.require(1 < rise < 2 and Fraction(2, gap**2) > C)
    alpha = (2 - rise) / span**2
    draw.require(alpha.denominator <= 100)
    first, label = draw.integer(-5, 1), sign(draw)
    second = first + draw.integer(1, span - gap - 1)
    xs, y = [first, second, second + gap, first + span], [-label, -label, label, label]
    return Number(
        rf"""A linear soft-margin SVM is trained on the four points in the figure. With
        $C = {tex(C)}$ the solution has $\alpha_Q = \alpha_R = C$ and
        $\alpha_P = \alpha_S = 0$. Now $C$ is halved. Q and R stay at the bound, and the
        band widens. What is the new $\alpha_P$?""",
        figure=scatter([(x,) for x in xs], y, "PQRS"),
        answer=alpha,
        wrong=[
            (
                0,
                """That would leave $w$ so short that the band covers P or S. A point
                with a zero multiplier must stay out of it.""",
            ),
            (
                half,
                """Only a point inside the band must be at the bound. P stops the band
                at its edge, as a free support vector.""",
            ),
            (
                Fraction(2, span**2),
                "That lets P and S supply all of $w$. Q and R still supply a part.",
            ),
        ],
        solution=rf"""Now $\alpha_Q = \alpha_R = {tex(half)}$, and
        $\sum_i \alpha_i y_i = 0$ makes $\alpha_S = \alpha_P$. So
        $|w| = {span} \alpha_P + {tex(half * gap)}$. With $\alpha_P = 0$ the score would
        change by only ${tex(rise)}$ over the distance {span} from P to S, and it takes
        2 to keep both out of the band. So all four multipliers move: P and S become
        support vectors, on the edges of the band. Then
        $|w| = {tex(Fraction(2, span))}$, which gives $\alpha_P = {tex(alpha)}$, less
        than the bound.""",
        given={"xs": xs, "y": y, "C": C},
    )


@question(lecture=9, minutes=1)
def point_with_some_slack() -> Choice:
    return Choice(
        r"""At the optimum of a soft-margin SVM, a training point has the slack
        $\xi_i = 0.4$. Where does it lie?""",
        right="on its own side, inside the band",
        wrong=[
            (
                "on the wrong side, inside the band",
                """Slack is measured from the point's own margin line, so the boundary
                is at a slack of 1. On the wrong side the slack is more than that.""",
            ),
            (
                "on its own side, outside the band",
                "Such a point meets its constraint unaided, so its slack is 0.",
            ),
            (
                "on the wrong side, outside the band",
                "Such a point has $y_i f(x_i) < -1$, so its slack is more than 2.",
            ),
        ],
        solution=r"""At the optimum a positive slack is $1 - y_i f(x_i)$, so
        $y_i f(x_i) = 0.6$. That is positive, so the point is classified correctly, but
        it is less than 1.""",
    )


@question(lecture=9, minutes=1)
def limit_of_a_large_penalty() -> Choice:
    return Choice(
        r"""A linear soft-margin SVM is trained on data that no hyperplane separates.
        What does it approach as $C \to \infty$?""",
        right="the least total slack",
        wrong=[
            (
                "the fewest mistakes",
                """The penalty is on how far the points fall short. One point far on the
                wrong side can cost more than several near misses.""",
            ),
            (
                "the widest margin",
                r"""$C$ multiplies the slack, not $\|w\|^2$. Raising it can only narrow
                the margin.""",
            ),
            (
                "the hard-margin solution",
                "These data have none. That limit belongs to separable data.",
            ),
        ],
        solution=r"""Divide the objective by $C$. The weight of $\|w\|^2$ then tends to
        0, and what is left to minimise is $\sum_i \xi_i$. That bounds the number of
        mistakes, but need not be least where the number is.""",
    )


@question(lecture=9, minutes=1)
def limit_of_a_small_penalty() -> Choice:
    return Choice(
        """A soft-margin SVM is trained on 70 positive and 30 negative points, with a
        tiny $C$. What does it predict on those 100 points?""",
        right="positive for all of them",
        wrong=[
            (
                "positive for about 70 of them",
                """The multipliers are at most $C$, so $w$ is tiny and the points all
                get almost the same score.""",
            ),
            (
                "positive for about half of them",
                """Only $w$ is pulled to 0. The bias is not penalised, and goes wherever
                the slack is least.""",
            ),
            (
                "a tie for all of them",
                """The score would vanish if the bias did. But $b = 1$ costs a total
                slack of 60, and $b = 0$ costs 100.""",
            ),
        ],
        solution=r"""As $C \to 0$ the box squeezes $w$ to 0, and every score tends to
        $b$. The total slack is then least at $b = 1$, the label of the larger
        class.""",
    )
