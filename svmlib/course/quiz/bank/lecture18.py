"""Questions on regression, ν and novelty."""

from fractions import Fraction

from svmlib.course.quiz import Choice, Draw, Figure, Number, linear, question, tex
from svmlib.course.quiz.bank._pencil import listed


@question(lecture=18, minutes=3)
def loss_outside_the_tube(draw: Draw) -> Number:
    w, b, epsilon = draw.choice((-1, 1)), draw.nonzero(-2, 2), draw.integer(1, 2)
    xs = sorted(draw.sample(range(-3, 4), 4))
    above, below = (epsilon + draw.integer(1, 4) for _ in range(2))
    inside = [draw.nonzero(-epsilon, epsilon), draw.integer(1 - epsilon, epsilon - 1)]
    residuals = draw.sample((above, -below, *inside))
    points = [(x, w * x + b + r) for x, r in zip(xs, residuals, strict=True)]
    draw.require(all(abs(y) <= 5 for _, y in points))
    losses = [max(0, abs(r) - epsilon) for r in residuals]
    too_thin = [max(Fraction(0), abs(r) - Fraction(epsilon, 2)) for r in residuals]
    figure = Figure(
        "The line of f and the points " + ", ".join(map(str, points)) + ".",
        x=(-4, 4),
        y=(-6, 6),
        axes=("x", "y"),
    )
    return Number(
        rf"""A regression predicts $f(x) = {linear([w], b, symbols=["x"])}$. The data
        $(x, y)$ are {listed(points)}. What is their total $\varepsilon$-insensitive
        loss, with $\varepsilon = {epsilon}$?""",
        figure=figure.line((w, -1), b, "f").points(points),
        answer=sum(losses),
        wrong=[
            (
                above + below,
                """A point outside the tube pays for its distance to the nearer edge,
                not to the line.""",
            ),
            (
                sum(too_thin),
                r"The tube reaches a whole $\varepsilon$ to each side of the line.",
            ),
            (above - epsilon, "A point below the tube pays as one above it does."),
        ],
        solution=rf"""The residuals $y - f(x)$ are {listed(residuals)}. Each costs
        $\max(0, |r| - {epsilon})$, which gives {listed(losses)}. The total is
        ${sum(losses)}$.""",
        given={"w": w, "b": b, "epsilon": epsilon, "points": points},
    )


@question(lecture=18, minutes=2)
def bias_of_a_regression(draw: Draw) -> Number:
    w, x, y = draw.nonzero(-3, 3), draw.nonzero(-4, 4), draw.nonzero(-9, 9)
    epsilon, C = draw.integer(1, 3), draw.integer(3, 6)
    side = draw.choice((-1, 1))
    beta = side * draw.integer(1, C - 1)
    b = y - w * x - side * epsilon
    edge, plus = ("upper", "+") if side > 0 else ("lower", "-")
    return Number(
        rf"""Support vector regression with $f(x) = wx + b$, $C = {C}$ and
        $\varepsilon = {epsilon}$ has the solution $w = \sum_i \beta_i x_i = {w}$. The
        point $x = {x}$ with target $y = {y}$ has $\beta = {beta}$. What is $b$?""",
        answer=b,
        wrong=[
            (
                y - w * x,
                "That puts the point on the line. It lies on an edge of the tube.",
            ),
            (
                y - w * x + side * epsilon,
                r"""That is the other edge. A positive $\beta$ pulls the fit up, so its
                point is above the line.""",
            ),
        ],
        solution=rf"""As $0 < |\beta| < C$, the point is on an edge of the tube, and by
        the sign of $\beta$ on the {edge} one. So $y = wx + b {plus} \varepsilon$,
        which reads ${y} = {w * x} + b {plus} {epsilon}$. Hence $b = {b}$.""",
        given={"w": w, "x": x, "y": y, "beta": beta, "C": C, "epsilon": epsilon},
    )


@question(lecture=18, minutes=1)
def outlier_moves_farther() -> Choice:
    return Choice(
        """In a fitted support vector regression, one point lies well above the tube.
        You raise its target by 100 and fit again. What happens to the curve?""",
        right="It stays exactly where it was.",
        wrong=[
            (
                "It rises most near that point.",
                """That is what the squared loss does. Here the point's multiplier is
                already $C$, and cannot grow.""",
            ),
            (
                "It rises everywhere, through the bias.",
                """The bias is not a mean of the residuals. A point outside the tube
                limits it in the same way however far out it is.""",
            ),
            (
                "It falls near that point.",
                r"""The point is not dropped as an outlier. It keeps $\beta = C$, and
                pulls as hard as it did.""",
            ),
        ],
        solution=r"""A point above the tube has $\beta = C$. After the move it is still
        above the tube, so the old solution meets every optimality condition. Only the
        value of the objective changes.""",
    )


@question(lecture=18, minutes=2)
def largest_feasible_nu(draw: Draw) -> Number:
    l = draw.choice((40, 50, 60, 80, 100))
    rare = draw.integer(3, l // 2 - 3)
    positives, negatives = draw.sample((rare, l - rare))
    answer = Fraction(2 * rare, l)
    return Number(
        rf"""The dual of $\nu$-SVC asks for $0 \le \alpha_i \le 1$,
        $\sum_i \alpha_i y_i = 0$ and $\sum_i \alpha_i = \nu l$. Of the $l$ points,
        {positives} are positive and {negatives} negative. What is the largest $\nu$
        for which it is feasible?""",
        answer=answer,
        wrong=[
            (
                Fraction(rare, l),
                r"Each class supplies only half of the total $\nu l$.",
            ),
            (
                1,
                r"""That needs every $\alpha_i = 1$, and then the two classes' sums
                differ.""",
            ),
            (
                Fraction(rare, l - rare),
                r"$\nu$ is a share of all $l$ points, not a ratio of the classes.",
            ),
        ],
        solution=rf"""The two classes' multipliers have equal sums, so each sum is
        $\nu l / 2$. The smaller class can supply at most {rare}. So
        $\nu \le 2 \cdot {rare} / {l}$, and the largest is ${tex(answer)}$.""",
        given={"positives": positives, "negatives": negatives},
    )


@question(lecture=18, minutes=1)
def what_nu_promises() -> Choice:
    return Choice(
        r"""You fit $\nu$-SVC with $\nu = 0.2$ to 500 points, and get $w \ne 0$. Which
        statement is sure to hold?""",
        right="At least 100 points are support vectors.",
        wrong=[
            (
                "At most 100 points are support vectors.",
                r"""It is the margin violations that $\nu l$ bounds from above.
                Multipliers of at most 1 need at least 100 points to add up to 100.""",
            ),
            (
                "At least 100 points violate the margin.",
                """Each violation has a multiplier of 1, and the total is 100. So there
                are at most 100.""",
            ),
            (
                "At most 20% of new points are misclassified.",
                r"""$\nu$ speaks only of the training sample. A narrow kernel can do far
                worse on new points.""",
            ),
        ],
        solution=r"""The multipliers lie in $[0, 1]$ and add up to $\nu l = 100$. So at
        least 100 are positive, and at most 100 equal 1. Every margin violation has a
        multiplier of 1.""",
    )


@question(lecture=18, minutes=3)
def one_class_on_a_line(draw: Draw) -> Number:
    xs = draw.sample(range(1, 10), 5)
    total = Fraction(draw.choice((3, 5)), 2)
    ordered, full = sorted(xs), int(total)
    alpha = [1] * full + [total - full]
    free = ordered[full]
    w = sum(ordered[:full]) + (total - full) * free
    return Number(
        rf"""A one-class SVM with the linear kernel accepts $x$ if $wx \ge \rho$. Its
        dual minimises $w^2/2$, where $w = \sum_i \alpha_i x_i$, subject to
        $0 \le \alpha_i \le 1$ and $\sum_i \alpha_i = {tex(total)}$. The points are
        {listed(xs)}. What is $\rho$?""",
        answer=w * free,
        wrong=[
            (
                free,
                r"""That is the least $x$ that is accepted. The threshold $\rho$ is on
                the score $wx$.""",
            ),
            (
                w * ordered[0],
                r"""The smallest point has $\alpha = 1$, and is rejected. It is the free
                point that lies on the boundary.""",
            ),
        ],
        solution=rf"""To make $w$ least, fill the smallest points first:
        {listed(ordered[: full + 1])} get the multipliers {listed(alpha)}. So
        $w = {tex(w)}$. The point ${free}$ is free, so it lies on the boundary, and
        $\rho = {tex(w)} \cdot {free} = {tex(w * free)}$.""",
        given={"xs": xs, "total": total},
    )


@question(lecture=18, minutes=1)
def too_many_false_alarms() -> Choice:
    return Choice(
        r"""A one-class SVM with $\nu = 0.05$ and a narrow Gaussian kernel rejects 60%
        of new, normal points. What does that show?""",
        right=r"Nothing is broken: $\nu$ counts training points.",
        wrong=[
            (
                r"The solver stopped early: $\nu$ caps this rate.",
                """An exact solution can do this. A narrow kernel accepts little more
                than the training points themselves.""",
            ),
            (
                r"The data have drifted: $\nu$ predicts this rate.",
                """They need not have. New points from the same distribution fall in the
                gaps between the training points.""",
            ),
            (
                r"Most training points fail too: $\nu$ is only a wish.",
                r"""At the optimum at most a share $\nu$ of them are rejected, however
                narrow the kernel is.""",
            ),
        ],
        solution=r"""$\nu$ bounds the share of the training sample that is rejected. A
        narrow kernel overfits, so new points score lower. Set the threshold on held-out
        normal points.""",
    )
