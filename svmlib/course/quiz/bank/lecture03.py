"""Questions on the primal problem."""

from fractions import Fraction

from svmlib.course.quiz import Choice, Draw, Figure, Number, linear, question, tex
from svmlib.course.quiz.bank._pencil import (
    Vector,
    data_table,
    dot,
    listed,
    nonzero_point,
    sign,
    times,
    worked_dot,
)


@question(lecture=3, minutes=4)
def primal_by_hand(draw: Draw) -> Number:
    corner, label = nonzero_point(draw, 2), sign(draw)
    legs = [size * sign(draw) for size in draw.sample((1, 2, 3, 4), 2)]
    u, v = corner
    X, y = [corner, (u + legs[0], v), (u, v + legs[1])], [label, -label, -label]
    w = tuple(Fraction(-2 * label, leg) for leg in legs)
    b = label - dot(w, corner)
    constraints = [
        rf"{linear(times(own, (*x, 1)), symbols=['w_1', 'w_2', 'b'])} \ge 1"
        for x, own in zip(X, y, strict=True)
    ]
    limits = [
        f"w_{j} " + (r"\ge " if a > 0 else r"\le ") + tex(a) for j, a in enumerate(w, 1)
    ]
    return Number(
        rf"""Minimise $\tfrac12 \|w\|^2$ subject to $y_i (w \cdot x_i + b) \ge 1$ for
        these three points. Hint: the sum of the first constraint and any other has no
        $b$ in it.
        {data_table(X, y)}What is $b$ at the solution?""",
        answer=b,
        wrong=[
            (
                0,
                """The bias is not in the objective, so nothing pulls it to 0. The
                constraints determine it.""",
            ),
            (
                b - label,
                """That puts point 1 on the hyperplane. Its constraint is active, which
                makes its score equal to its label.""",
            ),
            (-b, r"Mind the sign: the score is $w \cdot x + b$."),
        ],
        solution=rf"""The constraints are {listed(constraints)}. Adding the first to
        each of the others removes $b$, and leaves {listed(limits)}. The shortest such
        vector is $w = {tex(w)}$. It makes both sums equalities, so all three
        constraints are active. Point 1 then gives
        $b = y_1 - w \cdot x_1 = {tex(b)}$.""",
        given={"X": X, "y": y},
    )


@question(lecture=3, minutes=2)
def row_of_the_standard_form(draw: Draw) -> Choice:
    x, label = nonzero_point(draw, 6), sign(draw)
    row = times(-label, (*x, 1))
    unknowns = ["w_1", "w_2", "b"]
    return Choice(
        rf"""A solver takes the hard-margin constraints as $Gz \le h$, where
        $z = (w_1, w_2, b)$ and every entry of $h$ is $-1$. Which row of $G$ belongs to
        the point ${tex(x)}$ of class ${label:+}$?""",
        right=row,
        wrong=[
            (
                times(-1, row),
                r"""Those are the coefficients of the constraint with $\ge 1$. To turn
                it into $\le -1$, negate them.""",
            ),
            (
                (*row[:2], -row[2]),
                "The label and the change of sign apply to $b$ as well as to $w$.",
            ),
            (
                (*times(-1, row[:2]), row[2]),
                """The entries for $w$ are $-y x$: both the label and the minus sign
                count.""",
            ),
        ],
        solution=rf"""The constraint $y (w \cdot x + b) \ge 1$ reads
        ${linear(times(-1, row), symbols=unknowns)} \ge 1$. Multiplied by $-1$ it is
        ${linear(row, symbols=unknowns)} \le -1$.""",
        given={"x": x, "label": label},
    )


@question(lecture=3, minutes=4)
def solution_in_weight_space(draw: Draw) -> Choice:
    X, y = [nonzero_point(draw, 3) for _ in range(2)], [1, -1]
    normals = p, q = X[0], times(-1, X[1])
    determinant = p[0] * q[1] - p[1] * q[0]
    draw.require(abs(determinant) > 2 and dot(p, q) not in (dot(p, p), dot(q, q)))
    corner = times(Fraction(1, determinant), (q[1] - p[1], p[0] - q[0]))
    feet = [times(Fraction(1, dot(n, n)), n) for n in normals]
    values = [dot(q, feet[0]), dot(p, feet[1])]  # Of the other constraint.
    at_corner = max(values) < 1
    # Most pairs end at the corner, so most of those are drawn again.
    draw.require(
        max(map(abs, corner)) <= 1 and (not at_corner or draw.integer(0, 3) == 0)
    )
    right: Vector = corner if at_corner else feet[values.index(max(values))]
    whys = {
        foot: f"""That is the nearest point of edge {i + 1}, but it breaks constraint
        {2 - i}, whose left side there is ${tex(values[i])}$."""
        for i, foot in enumerate(feet)
    }
    whys[corner] = """The corner is feasible, but a point of one edge is feasible too
        and nearer the origin. Not every constraint need be active."""
    unlabelled = times(Fraction(1, determinant), (q[1] + p[1], -p[0] - q[0]))
    whys[
        unlabelled
    ] = r"""That gives both points the score 1. The label of the second is $-1$, so it
        needs $w \cdot x_2 \le -1$."""
    draw.require(len(whys) == 4)
    constraints = [rf"{linear(n, symbols='w')} \ge 1" for n in normals]
    figure = Figure(
        "Weight space, with two lines: the edges of the half-planes of points 1 and 2.",
        x=(-1.2, 1.2),
        y=(-1.2, 1.2),
        axes=("w₁", "w₂"),
    )
    ending = (
        "Neither reaches 1, so the solution is the corner where the edges meet:"
        if at_corner
        else "The one that passes 1 is feasible, so it is the solution:"
    )
    return Choice(
        rf"""With no bias, minimise $\tfrac12 \|w\|^2$ subject to
        $y_i\, w \cdot x_i \ge 1$, for $x_1 = {tex(X[0])}$ of class $+1$ and
        $x_2 = {tex(X[1])}$ of class $-1$. The figure shows the edges of the two
        constraints in weight space. Which $w$ is the solution?""",
        figure=figure.line(p, -1, "1").line(q, -1, "2"),
        right=right,
        wrong=[(w, why) for w, why in whys.items() if w != right],
        solution=f"""The constraints are {listed(constraints)}, and we want the feasible
        point nearest the origin. The nearest points of the two edges are
        {listed(feet)}. Put each into the left side of the other constraint, to get
        {listed(values)}. {ending} $w = {tex(right)}$.""",
        given={"X": X, "y": y},
    )


@question(lecture=3, minutes=2)
def new_point_that_matters(draw: Draw) -> Choice:
    entries = [Fraction(sign(draw), 2), Fraction(draw.nonzero(-2, 2))]
    w, b = tuple(draw.sample(entries)), draw.nonzero(-2, 2)
    grid = [(u, v) for u in range(-4, 5) for v in range(-4, 5) if u and v]
    doubled = [int(2 * a) for a in w]
    scores = {(u, v): doubled[0] * u + doubled[1] * v + 2 * b for u, v in grid}
    options, candidates, workings = [], {}, []
    sizes = (1, 2, 3, draw.integer(6, 10))  # In halves, as the scores are.
    for size, label in zip(sizes, draw.sample((1, 1, -1, -1)), strict=True):
        places = [x for x in grid if scores[x] == label * size]
        draw.require(places)
        x = draw.choice(places)
        options.append(f"${tex(x)}$ of class ${label:+}$")
        candidates[options[-1]] = (x, label)
        workings.append(worked_dot(w, x, b))
    return Choice(
        f"""A hard-margin SVM has the solution $w = {tex(w)}$, $b = {b}$. You add one
        point, and the data stay separable. Which point changes the solution?""",
        right=options[0],
        wrong=[
            (
                options[1],
                f"""Its score is ${workings[1]}$, so it lies on the edge of the band.
                Its constraint is active, but it is met, and the solution stays.""",
            ),
            (
                options[2],
                f"""Its score is ${workings[2]}$. It is near the band, but outside, and
                an inactive constraint changes nothing.""",
            ),
            (
                options[3],
                f"""Its score is ${workings[3]}$. A point far out on its own side would
                move a class's mean, but it does not move the widest band.""",
            ),
        ],
        solution=rf"""A new constraint changes the solution exactly when the old
        solution breaks it. The point {options[0]} has the score ${workings[0]}$. It is
        classified correctly, but $y f(x) < 1$: it lies inside the band. The other three
        have $y f(x) \ge 1$.""",
        given={"w": w, "b": b, "candidates": candidates},
    )


@question(lecture=3, minutes=1)
def another_constant_in_the_constraints() -> Choice:
    return Choice(
        r"""In the hard-margin primal you replace every constraint
        $y_i (w \cdot x_i + b) \ge 1$ by $y_i (w \cdot x_i + b) \ge 5$. The data are
        separable. What happens to the distance from the solution's hyperplane to the
        nearest point?""",
        right="It stays the same.",
        wrong=[
            (
                "It is multiplied by 5.",
                r"""The least score is multiplied by 5, but so is $\|w\|$. No constraint
                can widen the gap between the classes.""",
            ),
            (
                "It is divided by 5.",
                r"""The new $w$ is 5 times as long, but it is not in canonical form, so
                the distance is now $5/\|w\|$.""",
            ),
            (
                "There may be no solution.",
                """Any separator can be scaled up until its scores reach 5, so the
                problem is still feasible.""",
            ),
        ],
        solution="""$(w, b)$ meets the old constraints exactly when $(5w, 5b)$ meets the
        new. So the solution is multiplied by 5, which leaves the hyperplane where it
        was. The constant sets only the scale.""",
    )


@question(lecture=3, minutes=1)
def proof_that_nothing_is_feasible() -> Choice:
    return Choice(
        "Which finding proves that a hard-margin primal problem is infeasible?",
        right="A negative point lies midway between two positive ones.",
        wrong=[
            (
                "A negative point's nearest neighbour is a positive one.",
                """Two opposite points can be very close and still have a hyperplane
                between them. That only narrows the margin.""",
            ),
            (
                "The solver stops without finding a feasible point.",
                """Solvers also fail from rounding or too few iterations. A failure
                proves nothing about the data.""",
            ),
            (
                "A separator of the data gives some point a score of $0.5$.",
                """That pair $(w, b)$ is infeasible, but scaling it up makes it
                feasible. Any separator shows that the problem is feasible.""",
            ),
        ],
        solution="""The score is affine, so at a midpoint it is the average of the
        scores at the ends. If those are at least $1$, it cannot be at most $-1$. The
        midpoint lies in the convex hulls of both classes, and any such point is a
        proof.""",
    )
