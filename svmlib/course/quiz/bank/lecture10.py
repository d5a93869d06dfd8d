"""Questions on the hinge loss and subgradient descent."""

from fractions import Fraction

from svmlib.course.quiz import Choice, Draw, Number, question, table, tex
from svmlib.course.quiz.bank._pencil import (
    added,
    data_table,
    dot,
    listed,
    sign,
)


@question(lecture=10, minutes=2)
def hinge_against_the_count(draw: Draw) -> Number:
    tenths = [(-25, -11), (-9, -1), (1, 9), (1, 9), (11, 25)]
    margins = draw.sample([Fraction(draw.integer(*ends), 10) for ends in tenths])
    y = draw.sample((1, 1, -1, -1, sign(draw)))
    scores = [float(label * z) for label, z in zip(y, margins, strict=True)]
    losses = [max(Fraction(0), 1 - z) for z in margins]
    total, mistakes = sum(losses), [z for z in margins if z < 0]
    rows = [(f"${label:+}$", score) for label, score in zip(y, scores, strict=True)]
    return Number(
        f"""A classifier gives five points these scores.
        {table(["label", "score"], rows)}By how much does its total hinge loss exceed
        its total 0–1 loss?""",
        answer=total - 2,
        wrong=[
            (
                -sum(mistakes),
                """That charges only the mistakes. The hinge also charges the points
                that are right but inside the margin.""",
            ),
            (total - 4, "The 0–1 loss counts the mistakes, not the margin violations."),
            (
                sum(1 - z for z in margins) - 2,
                "A point beyond its margin line has the loss 0. It earns no credit.",
            ),
        ],
        solution=rf"""The values of $z = y f(x)$ are {listed(map(float, margins))}. The
        hinge losses $\max(0, 1 - z)$ add up to
        ${added(map(float, losses))} = {tex(float(total))}$. Two values of $z$ are
        negative, so the 0–1 loss is 2, and the difference is
        ${tex(float(total - 2))}$.""",
        given={"y": y, "scores": scores},
    )


@question(lecture=10, minutes=2)
def penalty_from_the_averaged_form(draw: Draw) -> Number:
    size = draw.choice([*range(10, 100, 5), *range(100, 1000, 50)])
    lam = Fraction(draw.choice((1, 2, 4, 5, 8, 25)), draw.choice((10, 100, 1000)))
    C = 1 / (lam * size)
    draw.require(C.denominator <= 50 and C.numerator <= 50 and lam < 1)
    return Number(
        rf"""One program minimises $\tfrac{{\lambda}}{{2}} \|w\|^2$ plus the *mean*
        hinge loss, with $\lambda = {tex(float(lam))}$, on {size} points. Another
        minimises $\tfrac12 \|w\|^2$ plus $C$ times the *total* hinge loss. Which $C$
        makes the two problems equivalent?""",
        answer=C,
        wrong=[
            (
                1 / lam,
                "That would be right if the first program summed the losses too.",
            ),
            (
                1 / C,
                r"""That is upside down. A large $\lambda$ regularises strongly, like a
                small $C$.""",
            ),
            (size / lam, "The mean is the total *divided* by the number of points."),
        ],
        solution=rf"""Dividing the first objective by $\lambda$ does not move its
        minimiser. It becomes $\tfrac12 \|w\|^2$ plus $1/(\lambda l)$ times the total
        hinge loss. Here
        $\lambda l = {tex(float(lam))} \cdot {size} = {tex(float(lam * size))}$, so
        $C = {tex(C)}$.""",
        given={"lam": lam, "size": size},
    )


@question(lecture=10, minutes=4)
def one_subgradient_step(draw: Draw) -> Number:
    xs, y = draw.sample([-4, -3, -2, -1, 1, 2, 3, 4], 4), draw.sample((1, 1, -1, -1))
    w, b = Fraction(draw.choice((-3, -1, 1, 3)), 2), draw.integer(-1, 1)
    C, step = draw.integer(2, 3), Fraction(1, 10)
    margins = [label * (w * x + b) for x, label in zip(xs, y, strict=True)]
    violators = [i for i in range(4) if margins[i] < 1]
    mistakes = [i for i in violators if margins[i] < 0]
    draw.require(len(violators) == 2 and len(mistakes) == 1 and not {0, 1} & {*margins})
    pulls = [y[i] * xs[i] for i in violators]
    slope = w - C * sum(pulls)
    new = w - step * slope
    return Number(
        rf"""We minimise $\tfrac12 w^2$ plus $C = {C}$ times the total hinge loss of
        these points, whose score is $wx + b$.
        {data_table(xs, y)}From $w = {tex(float(w))}$ and $b = {b}$, take one step of
        subgradient descent on all four points, with the step size $0.1$. What is the
        new $w$?""",
        answer=new,
        wrong=[
            (
                w - step * (w - C * y[mistakes[0]] * xs[mistakes[0]]),
                """That learns only from the mistake, as the perceptron does. A point
                inside the margin has a loss, and a slope, too.""",
            ),
            (
                new + step * w,
                r"That leaves out the regulariser, whose derivative is $w$.",
            ),
            (w + step * slope, "That goes uphill. Subtract the subgradient."),
            (
                w - step * (w - C * dot(xs, y)),
                """Beyond the margin line the hinge is flat, so those points add
                nothing.""",
            ),
        ],
        solution=rf"""The values of $y_i f(x_i)$ are {listed(map(float, margins))}.
        Those of points {violators[0] + 1} and {violators[1] + 1} are below 1, and their
        $y_i x_i$ are {listed(pulls)}. So the subgradient in $w$ is
        ${tex(float(w))} - {C} ({added(pulls)}) = {tex(float(slope))}$. Subtracting a
        tenth of it gives $w = {tex(float(new))}$.""",
        given={"xs": xs, "y": y, "w": w, "b": b, "C": C},
    )


@question(lecture=10, minutes=1)
def steps_that_converge() -> Choice:
    return Choice(
        r"""Subgradient descent runs on a convex function with a minimiser and bounded
        subgradients. Which step sizes $\tau_t$ guarantee that the best value so far
        tends to the minimum?""",
        right=r"$\tau_t = 1/t$",
        wrong=[
            (
                r"$\tau_t = 1/t^2$",
                """These steps have a finite sum, so from a distant start they run out
                before they arrive.""",
            ),
            (
                r"$\tau_t = 1/100$",
                """Beside a corner the slope does not fade, so a constant step can jump
                to and fro across the minimiser for ever.""",
            ),
            (
                r"$\tau_t = 1/2^t$",
                """These steps add up to 1, so the iterates can travel only a bounded
                distance.""",
            ),
        ],
        solution=r"""It is enough that the steps sum to infinity, so that they can reach
        any point, while their squares have a finite sum, so that they settle. Of these
        four, only $1/t$ does both.""",
    )


@question(lecture=10, minutes=1)
def objective_goes_up() -> Choice:
    return Choice(
        """You minimise the SVM's objective by subgradient descent, on all the points at
        once and with shrinking steps. At step 500 the objective rises. What does that
        show?""",
        right="No fault: a step across a corner can go uphill.",
        wrong=[
            (
                "A bug: a step against a subgradient goes downhill.",
                """That holds for a short enough step against a gradient. At or beside a
                corner even a correct step can raise the objective.""",
            ),
            (
                "The run has left one local minimum for another.",
                "The objective is convex, so it has no separate valleys.",
            ),
            (
                "The iterate of step 499 was the minimiser.",
                """Rises happen far from the optimum too. It takes a small duality gap
                to show that the run may stop.""",
            ),
        ],
        solution="""The subgradient describes only the piece of the objective that the
        iterate is on. A step can cross a corner into a piece that slopes the other way.
        That is why the method returns its best iterate, or an average, and not its
        last.""",
    )


@question(lecture=10, minutes=1)
def slope_at_the_corner() -> Choice:
    return Choice(
        r"""Which of these is a subgradient of $F(w) = \tfrac12 w^2 + 4 \max(0, 1 - w)$
        at $w = 1$?""",
        right=-2,
        wrong=[
            (
                -4,
                """That is the slope of the second term alone, on the left. The first
                adds 1.""",
            ),
            (
                -5,
                r"""The slope of $\tfrac12 w^2$ is $+1$ there. Add it to the hinge's
                slope, and do not subtract it.""",
            ),
            (
                5,
                """The hinge falls as $w$ grows, so its slope on the left is $-4$, not
                $4$.""",
            ),
        ],
        solution="""Just left of the corner the slope is $1 - 4 = -3$, and just right of
        it the slope is $1$. Every slope from $-3$ to $1$ gives a line that stays under
        the graph, and of these four only $-2$ is among them.""",
        sort=True,
    )
