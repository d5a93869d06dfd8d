"""Questions on the optimal hyperplane."""

from fractions import Fraction
from math import dist, gcd, lcm

from svmlib.course.quiz import Choice, Draw, Figure, Number, linear, question, tex
from svmlib.course.quiz.bank._band import GRID
from svmlib.course.quiz.bank._pencil import (
    Vector,
    combination,
    data_table,
    dot,
    functional_margins,
    listed,
    minus,
    nonzero_point,
    scatter,
    sign,
    times,
)


@question(lecture=2, minutes=3)
def margin_of_a_separator(draw: Draw) -> Number:
    w = tuple(size * sign(draw) for size in draw.sample((3, 4)))
    b = draw.nonzero(-6, 6)
    X = [nonzero_point(draw, 3) for _ in range(4)]
    scores = [dot(w, x) + b for x in X]
    y = [1 if score > 0 else -1 for score in scores]
    least = min(map(abs, scores))
    draw.require(len(set(X)) == 4 and sum(y) == 0 and least > 1 and least % 5)
    places = ", ".join(f"{x} of class {own:+}" for x, own in zip(X, y, strict=True))
    figure = Figure(f"A line separates the points {places}.", x=(-4, 4), y=(-4, 4))
    return Number(
        rf"""The line ${linear(w, b)} = 0$ separates the four points in the figure. What
        is its margin $\Delta$, the distance to the nearest of them?""",
        figure=figure.points(X, y).line(w, b),
        answer=Fraction(least, 5),
        wrong=[
            (least, r"That is the least functional margin. Divide it by $\|w\|$."),
            (Fraction(1, 5), r"The margin is $1/\|w\|$ only in canonical form."),
            (Fraction(least, 25), r"Divide by $\|w\|$, not by $\|w\|^2$."),
        ],
        solution=rf"""At the points {listed(X)} the functional margins $y_i f(x_i)$ are
        {listed(map(abs, scores))}. The least is $m = {least}$, and
        $\|w\| = \sqrt{{9 + 16}} = 5$, so
        $\Delta = m/\|w\| = {tex(Fraction(least, 5))}$.""",
        given={"X": X, "y": y, "w": w, "b": b},
    )


@question(lecture=2, minutes=1)
def what_canonical_form_says() -> Choice:
    return Choice(
        """A hyperplane separates a training set, and $(w, b)$ is its canonical form.
        What follows?""",
        right=r"Its margin is $1/\|w\|$.",
        wrong=[
            (
                "It is the optimal hyperplane.",
                """Every separator has a canonical form, even the worst. The optimal one
                is the canonical form with the shortest $w$.""",
            ),
            (
                "Its normal $w$ has length 1.",
                """That is another scaling. Canonical form fixes the least functional
                margin at 1, and the length of $w$ then says how wide the band is.""",
            ),
            (
                "Its margin is 1.",
                r"""The least *functional* margin is 1. The margin is a distance, which
                is that number divided by $\|w\|$.""",
            ),
        ],
        solution=r"""Canonical form scales $(w, b)$ until the least of the $y_i f(x_i)$
        is $m = 1$. The margin is $m/\|w\|$ in any scaling, so here it is $1/\|w\|$.""",
    )


@question(lecture=2, minutes=3)
def best_bias_for_a_direction(draw: Draw) -> Number:
    normal = tuple(size * sign(draw) for size in draw.sample((3, 4)))
    X = sorted((nonzero_point(draw, 4) for _ in range(5)), key=lambda x: dot(normal, x))
    y = [-1, -1, sign(draw), 1, 1]
    u, split = times(Fraction(1, 5), normal), y.count(-1)
    projections = [dot(u, x) for x in X]
    low, high = projections[split - 1], projections[split]
    draw.require(len(set(projections)) == 5 and high - low >= 1)
    below, above = projections[:split], projections[split:]
    middle = (low + high) / 2
    decimals = tuple(map(float, u))
    return Number(
        rf"""The score $u \cdot x + b$ has the unit normal $u = {tex(decimals)}$. Which
        $b$ classifies the points in the figure correctly, with the line as far as
        possible from the nearest of them?""",
        figure=scatter(X, y),
        answer=-middle,
        wrong=[
            (middle, "That is the threshold on the projections. The bias is minus it."),
            (
                (high - low) / 2,
                "That is the margin of this line. Its bias comes from the midpoint.",
            ),
            (
                -(sum(below) / len(below) + sum(above) / len(above)) / 2,
                """That puts the line midway between the means of the classes. Only the
                extreme projection of each class matters.""",
            ),
        ],
        solution=rf"""The positive points {listed(X[split:])} have the projections
        $u \cdot x$ of {listed(map(float, above))}, so the least is
        $p_+ = {tex(float(high))}$. The negative points {listed(X[:split])} have
        {listed(map(float, below))}, so the greatest is $p_- = {tex(float(low))}$. The
        line belongs midway: $b = -(p_+ + p_-)/2 = {tex(float(-middle))}$.""",
        given={"X": X, "y": y, "u": u},
    )


def _equation(w: Vector, through: Vector) -> tuple[str, Vector]:
    """Return a line as an equation in whole numbers, and as its (w1, w2, b)."""
    line = (*w, -dot(w, through))
    whole = [int(a * lcm(*(Fraction(c).denominator for c in line))) for a in line]
    divisor = gcd(*whole) * (1 if (whole[0] or whole[1]) > 0 else -1)
    *normal, b = (a // divisor for a in whole)
    return f"${linear(normal)} = {-b}$", (*normal, b)


# The optimal normal, and the steps to one support vector from the opposite one and from
# the other of its own class. In half of them the bisector has the simpler normal.
_BANDS: list[tuple[Vector, Vector, Vector]] = [
    ((1, 1), (4, 2), (3, -3)),
    ((1, 1), (3, 2), (2, -2)),
    ((1, 2), (2, 3), (2, -1)),
    ((1, 2), (3, 3), (4, -2)),
    ((1, 3), (0, 4), (-3, 1)),
    ((2, 3), (3, 3), (3, -2)),
]


@question(lecture=2, minutes=3)
def optimal_line_in_a_picture(draw: Draw) -> Choice:
    # The bisector of the closest opposite pair separates too, so margins must decide.
    w, across, side = draw.choice(_BANDS)
    flips, order, label = (sign(draw), sign(draw)), sign(draw), sign(draw)
    w, across, side = (
        (flips[0] * u, flips[1] * v)[::order] for u, v in (w, across, side)
    )
    near = draw.choice(x for x in GRID if {minus(x, across), minus(x, side)} <= {*GRID})
    lone, far = minus(near, across), minus(near, side)
    X, y = [near, far, lone], [label, label, -label]
    for own, way in ((lone, -1), (near, 1), (lone, -1)):
        places = [
            x
            for x in GRID
            if x not in X and all(way * dot(n, minus(x, own)) > 0 for n in (w, across))
        ]
        draw.require(places)
        X.append(draw.choice(places))
        y.append(way * label)
    pairs = [dist(X[i], X[j]) for i in range(6) for j in range(i) if y[i] != y[j]]
    draw.require(sorted(pairs)[1] > dist(near, lone))
    middle = combination((Fraction(1, 2),) * 2, (near, lone))
    right, bisector, edge, slanted = lines = [
        _equation(w, middle),
        _equation(across, middle),
        _equation(w, lone),
        _equation(across, lone),
    ]
    edges = [_equation(w, x)[0] for x in (near, lone)]
    return Choice(
        "Which line separates these six points with the greatest margin?",
        figure=scatter(X, y),
        right=right[0],
        wrong=[
            (
                bisector[0],
                f"""That bisects the closest opposite pair, {listed((near, lone))}. It
                separates the classes, but passes too near ${tex(far)}$.""",
            ),
            (
                edge[0],
                f"""That is an edge of the widest band: it passes through ${tex(lone)}$.
                The optimal hyperplane runs along the middle.""",
            ),
            (
                slanted[0],
                f"""That is perpendicular to the closest opposite pair, which need not
                give the direction. And it touches ${tex(lone)}$, so it has no
                margin.""",
            ),
        ],
        solution=f"""The points {listed((near, far))} lie on the line {edges[0]}, and
        ${tex(lone)}$ lies on the parallel line {edges[1]}. The band between them is
        empty. No band is wider, for it must pass between ${tex(lone)}$ and the segment
        that joins the other two, and this one fills that gap. Its middle is
        {right[0]}.""",
        given={"X": X, "y": y, "lines": dict(lines)},
    )


@question(lecture=2, minutes=3)
def bias_in_canonical_form(draw: Draw) -> Number:
    w = tuple(size * sign(draw) for size in draw.sample((3, 4)))
    b, X = draw.nonzero(-9, 9), [nonzero_point(draw, 3) for _ in range(4)]
    y = [1 if dot(w, x) + b > 0 else -1 for x in X]
    margins = functional_margins(X, y, w, b)
    least = min(margins)
    draw.require(len(set(X)) == 4 and sum(y) == 0 and 2 <= least <= 8)
    scale = Fraction(1, least)
    return Number(
        f"""The line with $w = {tex(w)}$ and $b = {b}$ separates these points.
        {data_table(X, y)}What is $b$ when the same line is put in canonical form?""",
        answer=b * scale,
        wrong=[
            (b, "Rescale $b$ together with $w$, or the line moves."),
            (
                Fraction(b, 5),
                r"""Dividing by $\|w\|$ gives a unit normal. Canonical form makes the
                least $y_i f(x_i)$ equal to 1 instead.""",
            ),
            (
                Fraction(b, max(margins)),
                "It is the least $y_i f(x_i)$ that must become 1, not the greatest.",
            ),
        ],
        solution=rf"""The values of $y_i (w \cdot x_i + b)$ are {listed(margins)}. In
        canonical form the least of them is 1, so divide both $w$ and $b$ by {least}.
        That gives $w = {tex(times(scale, w))}$ and $b = {tex(b * scale)}$.""",
        given={"X": X, "y": y, "w": w, "b": b},
    )


@question(lecture=2, minutes=1)
def how_many_optimal_hyperplanes() -> Choice:
    return Choice(
        """A training set is linearly separable and contains both classes. How many
        different hyperplanes have the greatest margin?""",
        right="one, however the points are arranged",
        wrong=[
            (
                "one for each closest pair of opposite points",
                """Tied pairs do not each get a hyperplane: a separator must keep clear
                of all the points at once, and need not bisect any pair.""",
            ),
            (
                "one for each positive rescaling of $(w, b)$",
                "Rescaling changes the description. The hyperplane stays where it is.",
            ),
            (
                "one, or two if the data are symmetric",
                """If two tied, their average would beat both. So on symmetric data the
                optimal hyperplane is itself symmetric.""",
            ),
        ],
        solution="""Suppose that two different unit normals were both best. Average the
        two classifiers: no point does worse than the common margin, and the averaged
        normal is shorter than 1. Rescaling it gives a wider margin, a contradiction.
        And for one normal only one bias is best.""",
    )
