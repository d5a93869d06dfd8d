"""Questions on hyperplanes and the perceptron."""

from fractions import Fraction

from svmlib.course.quiz import Choice, Draw, Number, linear, question, table, tex
from svmlib.course.quiz.bank._pencil import (
    Vector,
    added,
    combination,
    data_table,
    dot,
    functional_margins,
    listed,
    nonzero_point,
    sign,
    times,
    worked_dot,
)


@question(lecture=1, minutes=2)
def signed_distance_of_a_point(draw: Draw) -> Number:
    *sizes, length = draw.choice([(1, 2, 2, 3), (2, 4, 4, 6), (2, 3, 6, 7)])
    w = tuple(size * sign(draw) for size in draw.sample(sizes))
    x, b = nonzero_point(draw, 3, dimension=3), draw.nonzero(-6, 6)
    score = dot(w, x) + b
    draw.require(abs(score) > 1)
    distance = Fraction(score, length)
    return Number(
        rf"""A classifier has the score $f(x) = {linear(w, b)}$. What is the signed
        distance from the plane $f = 0$ to the point ${tex(x)}$? Count it as positive on
        the side where $f > 0$.""",
        answer=distance,
        wrong=[
            (
                score,
                r"That is the score. It is a distance only once divided by $\|w\|$.",
            ),
            (distance / length, r"Divide the score by $\|w\|$, not by $\|w\|^2$."),
            (-distance, "The size is right, but the sign is that of the score."),
            (Fraction(score - b, length), "The score includes the bias."),
        ],
        solution=rf"""The score of the point is ${worked_dot(w, x, b)}$. The normal is
        $w = {tex(w)}$, of length $\sqrt{{{added(a * a for a in w)}}} = {length}$. So
        the signed distance is $f(x)/\|w\| = {tex(distance)}$.""",
        given={"w": w, "b": b, "x": x},
    )


def _one_pass(steps: list[Vector]) -> list[Vector]:
    """Return (w, b) at the start and after each point, whose step is y (x, 1)."""
    states: list[Vector] = [(0, 0, 0)]
    for step in steps:
        mistake = dot(states[-1], step) <= 0
        states.append(combination((1, int(mistake)), (states[-1], step)))
    return states


@question(lecture=1, minutes=4)
def one_pass_of_the_perceptron(draw: Draw) -> Number:
    X, y = [nonzero_point(draw, 3) for _ in range(4)], draw.sample((1, 1, -1, -1))
    steps = [times(label, (*x, 1)) for x, label in zip(X, y, strict=True)]
    states = _one_pass(steps)
    margins = [dot(state, step) for state, step in zip(states[:-1], steps, strict=True)]
    mistakes = [int(margin <= 0) for margin in margins]
    draw.require(len(set(X)) == 4 and sum(mistakes) == 3 and all(margins[1:]))
    *w, b = states[-1]
    rows = [
        (i + 1, margins[i], "yes" if mistakes[i] else "no", states[i + 1])
        for i in range(4)
    ]
    unsigned, new = combination(mistakes, X), nonzero_point(draw, 2)
    return Number(
        f"""The perceptron starts from $w = (0, 0)$ and $b = 0$. Its bias is the weight
        of a constant feature 1, its step size is 1, and a score of 0 counts as a
        mistake. It visits these points once, in order.
        {data_table(X, y)}After this pass, what score does it give the point
        ${tex(new)}$?""",
        answer=dot(w, new) + b,
        wrong=[
            (
                dot(combination([1] * 4, steps), (*new, 1)),
                f"""That updates at every point. Point {mistakes.index(0) + 1} is on its
                own side when it is visited, so it changes nothing.""",
            ),
            (
                dot(unsigned, new) + b,
                """That adds $x_i$ at each mistake. The update adds $y_i x_i$, so a
                negative point is subtracted.""",
            ),
            (
                dot(w, new),
                "That leaves the bias alone. Each update also adds $y_i$ to $b$.",
            ),
        ],
        solution=rf"""Score each point with the weights that the last one left. If
        $y_i f(x_i) \le 0$, add $y_i x_i$ to $w$ and $y_i$ to $b$.
        {table(["$i$", "$y_i f(x_i)$", "update", "$(w_1, w_2, b)$"], rows)}The score of
        ${tex(new)}$ is then ${worked_dot(w, new, b)}$.""",
        given={"X": X, "y": y, "new": new},
    )


@question(lecture=1, minutes=3)
def most_updates_of_the_perceptron(draw: Draw) -> Number:
    sizes = draw.choice([(1, 2), (1, 3), (2, 3), (1, 4)])
    w = tuple(size * sign(draw) for size in draw.sample(sizes))
    X = [nonzero_point(draw, 4) for _ in range(3)]
    y = [1 if dot(w, x) > 0 else -1 for x in X]
    margins, squares = functional_margins(X, y, w), [dot(x, x) for x in X]
    least, longest, norm = min(margins), max(squares), dot(w, w)
    draw.require(len(set(X)) == 3 and len(set(y)) == 2 and 2 <= least <= 5)
    margin_squared = Fraction(least**2, norm)
    bound = longest / margin_squared
    # If the nearest point were the longest too, the two could be confused unpunished.
    draw.require(bound.denominator == 1 and squares[margins.index(least)] < longest)
    return Number(
        rf"""The line ${linear(w)} = 0$ separates these points.
        {data_table(X, y)}A perceptron with no bias starts from $w = 0$. With the margin
        of this line (its distance to the nearest point), what limit does the mistake
        bound put on the number of updates?""",
        answer=bound,
        wrong=[
            (
                Fraction(longest, least**2),
                f"""The least $y_i f(x_i)$, which is {least}, is not yet a distance.
                Divide it by the length of the line's normal.""",
            ),
            (
                min(squares) / margin_squared,
                """The radius $r_0$ is the length of the longest point, not the
                shortest.""",
            ),
            (bound / 4, "That uses twice the margin, the width of a whole band."),
        ],
        solution=rf"""The bound is $r_0^2/\Delta^2$. The squared lengths of the points
        are {listed(squares)}, so $r_0^2 = {longest}$. The normal $w_* = {tex(w)}$ has
        $\|w_*\|^2 = {norm}$, and the values of $y_i\, w_* \cdot x_i$ are
        {listed(margins)}. So $\Delta = {least}/\sqrt{{{norm}}}$, and the bound is
        ${longest} \cdot {norm}/{least**2} = {bound}$ updates.""",
        given={"X": X, "y": y, "w": w},
    )


@question(lecture=1, minutes=1)
def perceptron_in_other_units() -> Choice:
    return Choice(
        """A perceptron with no bias starts from $w = 0$ and stops after 200 updates.
        You multiply every feature by 10, and run it again in the same order. How many
        updates does it make?""",
        right=200,
        wrong=[
            (
                2,
                """The margin is 10 times as wide, but the points are 10 times as long
                too. Only the ratio of the two matters.""",
            ),
            (
                20,
                """Each update is 10 times as long, but the algorithm has no fixed
                distance to cover. It looks only at the signs of the scores.""",
            ),
            (
                20000,
                """The points are 10 times as long, but the margin is 10 times as wide
                too, so the problem is no harder.""",
            ),
        ],
        solution="""At each stage $w$ is 10 times what it was, so every score is 100
        times what it was and has the same sign. The same points are mistakes, and the
        run has the same 200 updates.""",
        sort=True,
    )


@question(lecture=1, minutes=1)
def perceptron_still_running() -> Choice:
    return Choice(
        """A perceptron with no bias has made a million updates from $w = 0$, on 50
        points of length at most 1. It is still making mistakes. What does that prove
        about hyperplanes through the origin?""",
        right="None separates the points with a margin of 0.1.",
        wrong=[
            (
                "None separates the points.",
                """A cycle would prove that, but a long run does not. With a narrow
                enough margin, separable points can need any number of updates.""",
            ),
            (
                "One separates the points, but with a narrow margin.",
                """That may be so, but it is not proved. Points that no hyperplane
                separates also keep the perceptron running.""",
            ),
            (
                "Nothing, as the order of the points may be unlucky.",
                """The order affects the number of updates, but the mistake bound holds
                for every order, even the worst.""",
            ),
        ],
        solution=r"""With $r_0 \le 1$, a separator of margin $\Delta$ allows at most
        $1/\Delta^2$ updates. A million updates rule out every margin above $0.001$.
        They leave open whether there is a narrower separator or none.""",
    )


@question(lecture=1, minutes=1)
def perceptron_in_another_order() -> Choice:
    return Choice(
        """You run the perceptron twice on one separable training set, with the points
        in two different orders. What must the two runs have in common when they
        stop?""",
        right="their predictions on the training points",
        wrong=[
            (
                "their predictions on unseen points",
                """The runs may stop at different hyperplanes, and a new point can fall
                between them.""",
            ),
            (
                "the number of updates that they made",
                """One bound holds for every order, but the number of updates under it
                depends on the order.""",
            ),
            (
                "the margin of their hyperplanes",
                """The perceptron stops at the first separator that it meets, however
                near a point. The margin in the mistake bound is not the margin of the
                result.""",
            ),
        ],
        solution="""A run stops only after a pass with no mistake, so both give every
        training point its true label. Which separator a run finds, and how soon,
        depends on the order.""",
    )
