"""Questions on the Gaussian kernel."""

from fractions import Fraction

from svmlib.course.quiz import Choice, Draw, Number, question, tex
from svmlib.course.quiz.bank._pencil import (
    added,
    data_table,
    dot,
    listed,
    minus,
    nonzero_point,
    sign,
    worked_dot,
)


@question(lecture=8, minutes=3)
def score_with_a_gaussian_kernel(draw: Draw) -> Number:
    new, label, shares = draw.point(-2, 2), sign(draw), draw.point(1, 3)
    steps = [draw.sample(step) for step in draw.sample([(1, 0), (1, 1), (2, 0)])]
    X = [minus(new, (u * sign(draw), v * sign(draw))) for u, v in steps]
    y, alpha, b = [label, label, -label], [*shares, sum(shares)], sign(draw)
    squares = [dot(step, step) for step in steps]
    values = [Fraction(1, 2**square) for square in squares]
    signed = [own * a for own, a in zip(y, alpha, strict=True)]
    shown = data_table(X, y, (r"$\alpha_i$", alpha))
    return Number(
        rf"""With $\gamma = \ln 2$ the Gaussian kernel is
        $k(x, z) = 2^{{-\|x - z\|^2}}$. A classifier has the form of an SVM with this
        kernel, the bias $b = {b}$ and these multipliers. {shown}What score does it give
        the point $x = {tex(new)}$?""",
        answer=dot(signed, values) + b,
        wrong=[
            (dot(alpha, values) + b, "The term of a negative point is subtracted."),
            (dot(signed, values), "That is the sum of the three terms. Add the bias."),
            (
                signed[squares.index(1)] * Fraction(1, 2) + b,
                "That keeps only the nearest point. Every support vector has a term.",
            ),
        ],
        solution=rf"""The squared distances from $x$ to the three points are
        {listed(squares)}, so the values of the kernel are {listed(values)}. The score
        $\sum_i \alpha_i y_i k(x_i, x) + b$ is ${worked_dot(signed, values, b)}$.""",
        given={"X": X, "y": y, "alpha": alpha, "b": b, "new": new},
    )


@question(lecture=8, minutes=3)
def degree_that_counts_most(draw: Draw) -> Number:
    x, sigma = nonzero_point(draw, 7), draw.integer(2, 3)
    t = Fraction(dot(x, x), sigma**2)
    draw.require(2 < t < 10 and t.denominator > 1)
    best = int(t)
    return Number(
        rf"""Put $u = x/\sigma$ and $v = z/\sigma$. The Gaussian kernel is
        $e^{{-\|u\|^2/2}} e^{{-\|v\|^2/2}}$ times $e^{{u \cdot v}}$, and the power
        series of the last factor splits it into one term for each degree $n \ge 0$.
        With $\sigma = {sigma}$ and $x = z = {tex(x)}$, which degree has the largest
        term?""",
        answer=best,
        wrong=[
            (0, r"The terms shrink from the start only if $u \cdot v < 1$."),
            (
                best + 1,
                f"""That term is ${tex(t / (best + 1))}$ times the one before, so it is
                smaller.""",
            ),
            (dot(x, x), r"Measure in widths: the series is in $x \cdot z/\sigma^2$."),
        ],
        solution=rf"""The term of degree $n$ is a constant times $t^n/n!$, where
        $t = u \cdot v = \|x\|^2/\sigma^2$. Here
        $t = ({added(a * a for a in x)})/{sigma**2} = {tex(t)}$. Each term is $t/n$
        times the one before, so the terms grow while $n < t$ and then shrink. As
        ${best} < t < {best + 1}$, the largest has degree {best}.""",
        given={"x": x, "sigma": sigma},
    )


@question(lecture=8, minutes=3)
def radius_of_one_prediction(draw: Draw) -> Number:
    sigma = draw.choice([Fraction(1, 4), Fraction(1, 2), *map(Fraction, (2, 3, 4))])
    length, score = draw.integer(2, 9), draw.nonzero(-5, 5)
    draw.require(abs(score) <= length)
    gamma, slope = 1 / (2 * sigma**2), length / sigma
    radius = abs(score) / slope
    return Number(
        rf"""With the kernel $\exp(-\|x - z\|^2/(2\sigma^2))$, a score changes by at
        most $\|w\|/\sigma$ per unit of distance. An SVM has the kernel
        $\exp(-\gamma \|x - z\|^2)$ with $\gamma = {tex(gamma)}$, and
        $\|w\|^2 = {length**2}$. It gives a point the score ${score}$. Within what
        distance of that point does this bound guarantee the same prediction?""",
        answer=radius,
        wrong=[
            (
                abs(score) * gamma / length,
                r"""That takes $\gamma$ for the width. A large $\gamma$ is a narrow
                kernel.""",
            ),
            (
                radius / length,
                r"The bound has $\|w\|$, the square root of the number given.",
            ),
            (
                Fraction(abs(score), length),
                """That is the distance to the hyperplane in feature space, not among
                the inputs.""",
            ),
        ],
        solution=rf"""From $\gamma = 1/(2\sigma^2)$ we get $\sigma^2 = {tex(sigma**2)}$,
        so $\sigma = {tex(sigma)}$. With $\|w\| = {length}$, the slope is at most
        ${tex(slope)}$. The score must change by {abs(score)} to reach 0, which takes a
        distance of at least ${abs(score)} \div {tex(slope)} = {tex(radius)}$.""",
        given={"gamma": gamma, "norm_squared": length**2, "score": score},
    )


@question(lecture=8, minutes=1)
def score_far_from_the_data() -> Choice:
    return Choice(
        """An SVM has a Gaussian kernel. You move a point farther and farther from all
        the training data. What does its score approach?""",
        right="the bias $b$",
        wrong=[
            (
                "zero",
                "Every kernel value tends to 0, but one term has no kernel in it.",
            ),
            (
                r"$+\infty$ or $-\infty$",
                """A linear or polynomial score continues a trend. Each Gaussian term
                dies away instead.""",
            ),
            (
                "the nearest point's label",
                """The nearest support vector has the largest of the kernel values, but
                that too tends to 0, and the bias outweighs it.""",
            ),
        ],
        solution="""The score is $b$ plus one radial basis function for each support
        vector. A few widths from the data they have all but vanished, so every distant
        point gets nearly the same score, $b$.""",
    )


@question(lecture=8, minutes=1)
def perfect_fit_with_a_gaussian_kernel() -> Choice:
    return Choice(
        """You label 200 distinct points by tossing a coin, and train a hard-margin SVM
        with a Gaussian kernel, in exact arithmetic. What happens?""",
        right="It fits all 200 labels, at any width.",
        wrong=[
            (
                "It fits all 200 labels only at small widths.",
                r"""A wide kernel needs a very long $w$ to fit them, but a hard margin
                puts no limit on $\|w\|$.""",
            ),
            (
                "It fits about 100 labels, at any width.",
                """That is how it will do on new tosses. On its training set a hard
                margin makes no mistake.""",
            ),
            (
                "The problem is infeasible.",
                """In the input space it very likely would be. The feature space has
                room for every labelling.""",
            ),
        ],
        solution="""On distinct points the Gaussian Gram matrix is positive definite,
        whatever the width. So some score takes the value $y_i$ at every $x_i$, and the
        hard margin is feasible. A perfect fit is therefore no evidence of a
        pattern.""",
    )


@question(lecture=8, minutes=1)
def gamma_in_other_units() -> Choice:
    return Choice(
        r"""An SVM has the kernel $\exp(-\gamma \|x - z\|^2)$ with $\gamma = 1$, and
        features in centimetres. You convert them all to millimetres. Which $\gamma$
        gives the same classifier?""",
        right=0.01,
        wrong=[
            (
                0.1,
                r"""Distances grow 10-fold, but $\gamma$ multiplies the *squared*
                distance.""",
            ),
            (
                10,
                r"""The width $\sigma$ must grow 10-fold, but $\gamma$ is not the width.
                It moves the other way.""",
            ),
            (
                100,
                r"""Squared distances grow 100-fold, so $\gamma$ must shrink to make up
                for it. A larger $\gamma$ is a narrower kernel.""",
            ),
        ],
        solution=r"""Every squared distance is multiplied by 100. Dividing $\gamma$ by
        100 leaves each kernel value as it was, and the SVM sees the data only through
        those values.""",
        sort=True,
    )
