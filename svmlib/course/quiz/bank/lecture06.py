"""Questions on the dual problem."""

from fractions import Fraction

from svmlib.course.quiz import Choice, Draw, Number, linear, question, tex
from svmlib.course.quiz.bank._band import diagonal_band
from svmlib.course.quiz.bank._pencil import (
    added,
    combination,
    data_table,
    dot,
    listed,
    minus,
    nonzero_point,
    scatter,
    sign,
    times,
)


@question(lecture=6, minutes=3)
def bias_from_the_multipliers(draw: Draw) -> Number:
    band = diagonal_band(draw, gap=2, others=1)
    order, origin = [3, *draw.sample(range(3))], draw.point(-2, 2)
    X, y = [minus(band.X[i], origin) for i in order], [band.y[i] for i in order]
    alpha = [band.alpha[i] for i in order]
    w, b = band.w, band.b + dot(band.w, origin)
    draw.require(band.alpha[0].denominator <= 4 and b)
    signed = [label * a for label, a in zip(y, alpha, strict=True)]
    terms = linear(signed, symbols=[tex(x) for x in X])
    shown = data_table(X, y, (r"$\alpha_i$", alpha))
    return Number(
        rf"""These multipliers solve the dual of a hard-margin SVM with the score
        $w \cdot x + b$. {shown}What is the bias $b$?""",
        answer=b,
        wrong=[
            (
                y[0] - dot(w, X[0]),
                r"""That uses point 1, whose $\alpha_1 = 0$. Only a support vector is
                sure to have the score $y_i$.""",
            ),
            (
                0,
                r"""It is $\sum_i \alpha_i y_i$ that is 0. The bias comes from
                complementary slackness.""",
            ),
            (
                b - y[1],
                """That gives point 2 the score 0. A support vector's score is its
                label.""",
            ),
        ],
        solution=rf"""First $w = \sum_i \alpha_i y_i x_i$, which is ${terms}$, so
        $w = {tex(w)}$. Point 2 has $\alpha_2 > 0$, so by complementary slackness its
        score equals its label. Therefore $b = y_2 - w \cdot x_2$, which is
        ${added([y[1], -dot(w, X[1])])} = {tex(b)}$. Points 3 and 4 give the same.""",
        given={"X": X, "y": y, "alpha": alpha},
    )


@question(lecture=6, minutes=4)
def multiplier_from_a_picture(draw: Draw) -> Number:
    X, y, w, b, alpha = diagonal_band(draw, gap=draw.choice((2, 4)), others=2)
    draw.require((alpha[0] / alpha[2]).denominator <= 5)
    names = draw.sample("PQRST")
    first, second, lone = names[:3]
    figure = scatter(X, y, names, "The boundary and the edges of the band are drawn.")
    # Relative to the lone support vector, the sum for w has only two terms.
    sides = [times(y[0], minus(x, X[2])) for x in X[:2]]
    unknowns = [rf"\alpha_{first}", rf"\alpha_{second}"]
    equations = [
        f"{linear(row, symbols=unknowns)} = {tex(entry)}"
        for row, entry in zip(zip(*sides, strict=True), w, strict=True)
    ]
    return Number(
        rf"""The figure shows a hard-margin SVM, with $w = {tex(w)}$ and $b = {tex(b)}$.
        The score is $\pm 1$ on the dashed lines. What is the multiplier
        $\alpha_{first}$ of the point {first}?""",
        figure=figure.margins(w, b),
        answer=alpha[0],
        wrong=[
            (
                alpha[1],
                f"""That is the multiplier of {second}. Of the two, the one nearer to
                {lone} has the larger.""",
            ),
            (
                alpha[2] / 2,
                f"""{first} and {second} would share equally only if {lone} faced the
                middle of the segment between them.""",
            ),
            (
                alpha[2],
                f"""That is the multiplier of {lone}, which {first} and {second} match
                together.""",
            ),
        ],
        solution=rf"""Only {first}, {second} and {lone} lie on the dashed lines, so the
        other multipliers are 0. The constraint $\sum_i \alpha_i y_i = 0$ gives
        $\alpha_{lone} = {" + ".join(unknowns)}$. With that, the two coordinates of
        $\sum_i \alpha_i y_i x_i = w$ read {listed(equations)}. So
        $\alpha_{first} = {tex(alpha[0])}$ and $\alpha_{second} = {tex(alpha[1])}$.""",
        given={"X": X, "y": y, "w": w, "b": b},
    )


@question(lecture=6, minutes=4)
def gap_of_a_feasible_pair(draw: Draw) -> Number:
    w, b, label = nonzero_point(draw, 2), draw.nonzero(-2, 2), sign(draw)
    y, shares = [label, label, -label], draw.point(1, 2)
    alpha = [*shares, sum(shares)]
    near = {(u, v): w[0] * u + w[1] * v + b for u in range(-2, 3) for v in range(-2, 3)}
    pair, lone = ([x for x in near if 1 <= own * near[x] <= 2] for own in y[1:])
    draw.require(len(pair) > 1 and lone)
    X = [*draw.sample(pair, 2), draw.choice(lone)]
    signed = [own * a for own, a in zip(y, alpha, strict=True)]
    s = combination(signed, X)
    draw.require(dot(s, s) <= 20)
    primal, half = Fraction(dot(w, w), 2), Fraction(dot(s, s), 2)
    dual = sum(alpha) - half
    shown = data_table(X, y, (r"$\alpha_i$", alpha))
    return Number(
        rf"""For these points, $w = {tex(w)}$ and $b = {b}$ are feasible for the
        hard-margin primal, whose objective is $\tfrac12 \|w\|^2$. The multipliers are
        feasible for the dual. {shown}What is the duality gap of this pair?""",
        answer=primal - dual,
        wrong=[
            (
                2 * primal - sum(alpha),
                r"""That puts the given $w$ into the dual objective. Away from the
                optimum, $\sum_i \alpha_i y_i x_i$ is another vector.""",
            ),
            (
                dual,
                "That is the dual objective. The gap is the primal objective minus it.",
            ),
            (0, "The gap is 0 only when both halves of the pair are optimal."),
        ],
        solution=rf"""The primal objective is $\tfrac12 \|w\|^2 = {tex(primal)}$. The
        dual objective is $W = \sum_i \alpha_i - \tfrac12 \|s\|^2$, where
        $s = \sum_i \alpha_i y_i x_i$. Here $s$ is
        ${linear(signed, symbols=[tex(x) for x in X])}$, or ${tex(s)}$, so
        $W = {sum(alpha)} - {tex(half)} = {tex(dual)}$. The gap is
        ${added([primal, -dual])} = {tex(primal - dual)}$.""",
        given={"X": X, "y": y, "w": w, "b": b, "alpha": alpha},
    )


@question(lecture=6, minutes=2)
def margin_from_the_multipliers(draw: Draw) -> Number:
    length = draw.integer(3, 12)
    total = length**2 / 2
    first, second = sorted(draw.sample(range(1, 5 * length**2), 2))
    tenths = (first, second - first, 5 * length**2 - second)
    draw.require(all(n % 10 for n in tenths))
    alpha = [n / 10 for n in tenths]
    side = draw.choice(("positive", "negative"))
    return Number(
        rf"""At the optimum of a hard-margin SVM, the support vectors of the {side}
        class have the multipliers {listed(alpha)}. What is the margin $\Delta$, the
        distance from the hyperplane to the nearest point?""",
        answer=Fraction(1, length),
        wrong=[
            (
                Fraction(2, length),
                "That is the width of the whole band, twice the margin.",
            ),
            (Fraction(1, length**2), r"That is $\Delta^2$. Take its square root."),
            (
                round(total**-0.5, 3),
                """That counts only one class. The other's multipliers have the same
                total.""",
            ),
        ],
        solution=rf"""These multipliers sum to ${tex(total)}$. Since
        $\sum_i \alpha_i y_i = 0$, so do those of the other class, and the total is
        {length**2}. At the optimum $\sum_i \alpha_i = \|w\|^2$, so $\|w\| = {length}$
        and $\Delta = 1/\|w\| = {tex(Fraction(1, length))}$.""",
        given={"alpha": alpha},
    )


@question(lecture=6, minutes=1)
def derivative_in_the_bias() -> Choice:
    return Choice(
        r"""In deriving the dual of the hard-margin SVM, we set
        $\partial L / \partial b = 0$. What does that equation give?""",
        right="a constraint on the multipliers",
        wrong=[
            (
                "the value of the bias",
                """The Lagrangian is affine in $b$, so its derivative has no $b$ in it.
                The bias is found afterwards, from a support vector.""",
            ),
            (
                "the weights as a sum of the points",
                "That comes from the gradient in $w$, not from the derivative in $b$.",
            ),
            (
                "the list of the support vectors",
                """Which multipliers are positive is known only once the dual has been
                solved.""",
            ),
        ],
        solution=r"""As a function of $b$, the Lagrangian is a straight line of slope
        $-\sum_i \alpha_i y_i$. Unless that slope is 0 its infimum is $-\infty$, a
        useless lower bound. So the dual keeps only the multipliers with
        $\sum_i \alpha_i y_i = 0$.""",
    )


@question(lecture=6, minutes=1)
def two_exact_solvers() -> Choice:
    return Choice(
        """Two solvers find exact solutions of the same hard-margin dual, on separable
        data with both classes. On what can they disagree?""",
        right="which multipliers are positive",
        wrong=[
            (
                "which points are on the margin",
                """The hyperplane is unique, and so is its band. But a point on an edge
                may have a zero multiplier in one solution and not in another.""",
            ),
            (
                "the sum of the multipliers",
                """Both solutions have the same dual value and the same $w$, so the same
                sum.""",
            ),
            (
                "the bias of the hyperplane",
                """For a hard margin the bias is unique too. Any support vector of any
                solution gives the same $b$.""",
            ),
        ],
        solution=r"""The hyperplane is unique, but the multipliers need not be. Label
        the corners $(\pm 1, \pm 1)$ of a square by their first coordinate. The top two
        corners can be the only ones with positive multipliers, the only support
        vectors, and so can the bottom two.""",
    )


@question(lecture=6, minutes=1)
def margin_from_three_distances() -> Choice:
    return Choice(
        """The means of two classes are 16 apart, their closest two opposite points are
        10 apart, and their convex hulls are 6 apart. How far is the optimal hyperplane
        from the nearest point?""",
        right=3,
        wrong=[
            (
                5,
                """The band must also clear the segments between the points of a class,
                and those come closer than any two opposite points.""",
            ),
            (6, "That is the width of the band. The hyperplane runs along its middle."),
            (
                8,
                """The means depend on all the points. The band is held by the parts of
                the classes that face each other.""",
            ),
        ],
        solution="""Each hull stays on its own side of the band, so no band is wider
        than the distance between the hulls. By strong duality the widest band has
        exactly that width, 6, and the margin is half of it.""",
        sort=True,
    )
