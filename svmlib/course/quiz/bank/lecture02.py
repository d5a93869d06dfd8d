"""Questions on the optimal hyperplane."""

from fractions import Fraction

from svmlib.course.quiz import Choice, Draw, Figure, Number, linear, question, tex


@question(lecture=2, minutes=3)
def margin_of_a_separator(draw: Draw) -> Number:
    w = tuple(size * draw.choice((-1, 1)) for size in draw.sample((3, 4)))
    b = draw.nonzero(-6, 6)
    X = [draw.point(-3, 3) for _ in range(4)]
    scores = [w[0] * u + w[1] * v + b for u, v in X]
    y = [1 if score > 0 else -1 for score in scores]
    least = min(map(abs, scores))
    draw.require(len(set(X)) == 4 and sum(y) == 0 and least > 1 and least % 5)
    listed = ", ".join(f"{x} of class {sign:+}" for x, sign in zip(X, y, strict=True))
    figure = Figure(f"A line separates the points {listed}.", x=(-4, 4), y=(-4, 4))
    return Number(
        rf"""The line ${linear(w, b)} = 0$ separates the four points in the figure.
        What is its margin $\Delta$ on them?""",
        figure=figure.points(X, y).line(w, b),
        answer=Fraction(least, 5),
        wrong=[
            (least, r"That is the least functional margin. Divide it by $\|w\|$."),
            (Fraction(1, 5), r"The margin is $1/\|w\|$ only in canonical form."),
            (Fraction(least, 25), r"Divide by $\|w\|$, not by $\|w\|^2$."),
        ],
        solution=rf"""At the points ${", ".join(map(tex, X))}$ the functional margins
        $y_i f(x_i)$ are ${", ".join(tex(abs(score)) for score in scores)}$. The least
        is $m = {least}$, and $\|w\| = \sqrt{{9 + 16}} = 5$, so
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
                """Every separator has a canonical form, even the worst. The optimal
                one is the canonical form with the shortest $w$.""",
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
        solution=r"""Canonical form scales $(w, b)$ until the least of the
        $y_i f(x_i)$ is $m = 1$. The margin is $m/\|w\|$ in any scaling, so here it is
        $1/\|w\|$.""",
    )
