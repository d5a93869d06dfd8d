"""Questions on gradient descent, interpolation and embeddings."""

from fractions import Fraction

from svmlib.course.quiz import Choice, Draw, Number, linear, question, tex
from svmlib.course.quiz.bank._pencil import dot, nonzero_point, scatter, sign


@question(lecture=20, minutes=1)
def training_past_zero_errors() -> Choice:
    return Choice(
        """Gradient descent on the logistic loss, with no penalty, has just separated
        its training set. It runs on with the same small step. What does $w$ do?""",
        right="It grows for ever, and turns towards a limit.",
        wrong=[
            (
                "It stays where it is.",
                "That is the perceptron. The logistic loss has a slope at every point.",
            ),
            (
                "It converges to the weight vector of the hard-margin SVM.",
                "Only the direction converges. The loss has no minimiser.",
            ),
            (
                "It grows for ever, along its present direction.",
                """It goes on turning, as the nearest points come to outweigh the
                others.""",
            ),
        ],
        solution=r"""A longer separator always has a lower loss, so $\|w\|$ grows like
        $\ln t$. The direction tends to that of a hard margin.""",
    )


@question(lecture=20, minutes=2)
def steps_for_a_smaller_angle(draw: Draw) -> Number:
    power, now, wanted = draw.integer(2, 7), draw.integer(3, 24), draw.integer(1, 8)
    factor = Fraction(now, wanted)
    draw.require(2 <= factor <= 8 and (power * factor).denominator == 1)
    return Number(
        rf"""After $10^{{{power}}}$ steps on separable data, gradient descent on the
        logistic loss is {now}° from its limiting direction. Suppose that the angle
        already follows its usual law in the number of steps. It will be {wanted}° after
        $10^k$ steps. What is $k$?""",
        answer=power * factor,
        wrong=[
            (power / factor, "A smaller angle takes more steps, and not fewer."),
            (
                power + now - wanted,
                r"""Ten times the steps add a constant to $\|w\|$. They do not take a
                constant off the angle.""",
            ),
        ],
        solution=rf"""The loss falls like $1/t$, but the angle only like $1/\ln t$. To
        divide it by ${tex(factor)}$, multiply $\ln t$ by as much. So
        $k = {power} \cdot {tex(factor)} = {tex(power * factor)}$.""",
        given={"power": power, "now": now, "wanted": wanted},
    )


@question(lecture=20, minutes=4)
def direction_with_a_trained_bias(draw: Draw) -> Number:
    across, c = draw.nonzero(-4, 4), draw.integer(1, 3)
    height = sign(draw) * draw.integer(1, 6)
    label = sign(draw)
    X, y = [(across, 0), (across, height)], [-label, label]
    w1, w2 = Fraction(-label * across, across**2 + c**2), Fraction(2 * label, height)
    draw.require(abs(w1 / w2) >= Fraction(1, 5))
    return Number(
        rf"""The point ${tex(X[0])}$ has the label ${y[0]:+}$, and ${tex(X[1])}$ has
        ${y[1]:+}$. The score is $w_1 x_1 + w_2 x_2 + {linear((c,), symbols=["v"])}$,
        so the bias comes from a constant feature {c} with the weight $v$.
        Gradient descent trains $w_1$, $w_2$ and $v$ on the logistic loss, with
        no penalty. Both points are support vectors of its limit. What does $w_1/w_2$
        tend to?""",
        figure=scatter(X, y),
        answer=w1 / w2,
        wrong=[
            (
                0,
                "That is the SVM with a free bias. Here $v$ counts towards the length.",
            ),
            (
                Fraction(-height, 2 * across),
                "That is the hard margin with no bias at all.",
            ),
            (-w1 / w2, "Check the sign against the constraint of the first point."),
        ],
        solution=rf"""The limit has the direction of the shortest $(w_1, w_2, v)$ with
        $y_i f(x_i) = 1$ at both points. The first gives
        ${linear((across, c), symbols=["w_1", "v"])} = {y[0]}$, and subtracting it from
        the second gives $w_2 = {tex(w2)}$. The shortest $(w_1, v)$ is a multiple of
        ${tex((across, c))}$, so $w_1 = {tex(w1)}$. The ratio is ${tex(w1 / w2)}$.""",
        given={"X": X, "y": y, "c": c},
    )


@question(lecture=20, minutes=4)
def length_of_an_exact_fit(draw: Draw) -> Number:
    first, second = (nonzero_point(draw, 2, dimension=3) for _ in range(2))
    y = sign(draw), sign(draw)
    p, q, cross = dot(first, first), dot(second, second), dot(first, second)
    determinant = p * q - cross**2
    draw.require(cross != 0 and 0 < determinant <= 50)
    beta = (
        Fraction(q * y[0] - cross * y[1], determinant),
        Fraction(p * y[1] - cross * y[0], determinant),
    )
    return Number(
        rf"""The points ${tex(first)}$ and ${tex(second)}$ have the targets ${y[0]:+}$
        and ${y[1]:+}$. Gradient descent on the squared loss fits $w \cdot x$ to them,
        from $w = 0$ and with a small step. What does $\|w\|^2$ tend to?""",
        answer=dot(beta, y),
        wrong=[
            (
                Fraction(1, p) + Fraction(1, q),
                """That fits each point alone, which works only for perpendicular
                points.""",
            ),
            (
                dot(beta, beta),
                r"""That is $\beta \cdot \beta$. The squared length is
                $\beta^\top K\beta$.""",
            ),
        ],
        solution=rf"""Descent finds the shortest exact fit, $w = \sum_i \beta_i x_i$
        with $K\beta = y$. The Gram matrix is $K = {tex(((p, cross), (cross, q)))}$, so
        $\beta = {tex(beta)}$. Then $\|w\|^2 = \beta^\top K \beta$, which is
        $\beta \cdot y = {tex(dot(beta, y))}$.""",
        given={"X": [first, second], "y": y},
    )


@question(lecture=20, minutes=1)
def cause_of_a_peak_in_test_error() -> Choice:
    return Choice(
        """Least squares on 500 random features fits 500 training points exactly, and
        its test error is near one half. Which change is likely to help *least*?""",
        right="Drawing a new set of 500 features",
        wrong=[
            (
                "Using 5,000 features",
                """That helps: with spare weights, the shortest exact fit is far
                shorter.""",
            ),
            (
                r"Adding a small penalty on $\|w\|^2$ to the loss",
                "That helps: it gives up the exact fit for a much shorter $w$.",
            ),
            (
                "Throwing away half of the training points",
                "Oddly, that helps: there are then twice as many features as points.",
            ),
        ],
        solution="""With as many features as points, the one exact fit is nearly always
        very long. Each of the other changes allows a short $w$.""",
    )


@question(lecture=20, minutes=1)
def evidence_from_a_perfect_fit() -> Choice:
    return Choice(
        """A linear classifier makes no error on its 60 training texts, each embedded in
        384 dimensions. What follows about its risk?""",
        right="It may be low, or as high as one half.",
        wrong=[
            (
                "It is probably below 5%.",
                "That would follow from 60 test texts. These chose the classifier.",
            ),
            (
                "It is probably high, from overfitting.",
                "An exact fit with a wide margin can predict very well.",
            ),
            (
                "It is probably low, as the network is fixed.",
                "The network is fixed, but the 385 weights on top of it were trained.",
            ),
        ],
        solution="""Hyperplanes here have VC dimension 385, so even random labels could
        be fitted. Look at the margin, or at held-out texts.""",
    )
