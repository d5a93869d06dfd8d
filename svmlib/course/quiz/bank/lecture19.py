"""Questions on the proof of the margin bound."""

from fractions import Fraction

from svmlib.course.quiz import Choice, Draw, Number, question, table, tex
from svmlib.course.quiz.bank._pencil import added, dot, listed


@question(lecture=19, minutes=2)
def tail_of_a_mean_loss(draw: Draw) -> Number:
    l, top = 25 * draw.integer(4, 36), draw.choice((2, 3, 4, 5, 10))
    excess = Fraction(draw.integer(1, 9), 10)
    exponent = 2 * l * excess**2 / top**2
    draw.require(1 <= exponent <= 30 and exponent.denominator in (1, 2, 4))
    shown = tex(float(excess))
    return Number(
        rf"""$F$ is the mean loss of one fixed classifier on {l} independent examples.
        Each loss lies between 0 and {top}. McDiarmid's inequality, with the least valid
        $c_i$, gives $P(F - \mathbb{{E}}F \ge {shown}) \le e^{{-k}}$. What is $k$?""",
        answer=exponent,
        wrong=[
            (
                exponent * top**2,
                f"That is for losses between 0 and 1. These range over {top}.",
            ),
            (exponent * top, "The range is squared, along with the rest of $c_i$."),
            (exponent / 2, r"The exponent is $2\varepsilon^2/\sum_i c_i^2$, with a 2."),
        ],
        solution=rf"""Replacing one example moves the mean by at most $c_i = {top}/{l}$,
        so $\sum_i c_i^2 = {top**2}/{l}$. Then $k = 2\varepsilon^2/\sum_i c_i^2$, which
        is $2 \cdot {shown}^2 \cdot {l}/{top**2} = {tex(exponent)}$.""",
        given={"l": l, "top": top, "excess": excess},
    )


@question(lecture=19, minutes=3)
def complexity_of_a_table(draw: Draw) -> Number:
    rows = [draw.point(-3, 3) for _ in range(3)]
    patterns = (1, 1), (1, -1), (-1, 1), (-1, -1)
    sums = [[dot(signs, row) for row in rows] for signs in patterns]
    best = [max(each) for each in sums]
    winners = {each.index(max(each)) for each in sums}
    draw.require(len(winners) == 3 and all(best) and sum(best) % 2 == 0)
    complexity = Fraction(sum(best), 8)
    return Number(
        rf"""A class has three functions. On a sample of two points, their values are
        {listed(rows)}. What is its empirical Rademacher complexity,
        $\mathbb{{E}} \max_g \frac12 (s_1 g_1 + s_2 g_2)$?""",
        answer=complexity,
        wrong=[
            (0, "That chooses the function first. The signs come first."),
            (2 * complexity, "Divide by the number of points, too."),
            (Fraction(max(best), 2), "That is the best pattern. Average all four."),
        ],
        solution=rf"""For the signs {listed(patterns)}, the largest sums are
        {listed(best)}. Average them, and divide by the two points:
        ${sum(best)}/8 = {tex(complexity)}$.""",
        given={"rows": rows},
    )


@question(lecture=19, minutes=2)
def role_of_the_ghost_sample() -> Choice:
    return Choice(
        """Symmetrisation compares the sample with a ghost sample, and multiplies the
        difference of each pair of losses by a random sign. Why do the signs leave the
        expected supremum unchanged?""",
        right="Exchanging an example with its ghost keeps the samples' distribution.",
        wrong=[
            (
                "The signs have mean zero.",
                """That would make the mean zero for one fixed classifier. The supremum
                is taken after the signs are seen, and its mean is not zero.""",
            ),
            (
                "Each classifier has the same mean loss on the sample as on its ghost.",
                """Only the expected losses agree. If the two samples' means did, the
                supremum without the signs would be zero.""",
            ),
            (
                "With each of its members, the class holds its negative.",
                """A class of losses between 0 and 1 does not. Besides, negating a
                member flips all the terms together, and not one at a time.""",
            ),
        ],
        solution="""A sign of $-1$ has the same effect as exchanging that example with
        its ghost. All the examples are independent and come from one distribution, so
        the exchanged samples are exactly as likely as the original ones.""",
    )


@question(lecture=19, minutes=2)
def mean_ramp_loss(draw: Draw) -> Number:
    margin = draw.choice((4, 5, 8, 10))
    inside = draw.sample(range(1, margin), 2)
    clear = draw.sample(range(margin + 1, 2 * margin), 2)
    z = draw.sample([draw.integer(-6, -1), *inside, *clear])
    losses = [Fraction(min(margin, max(0, margin - value)), margin) for value in z]
    mean = Fraction(sum(losses)) / 5
    return Number(
        rf"""A score $f$ has these values of $y_i f(x_i)$ on five points:

        {table(["$i$", *"12345"], [["$y_i f(x_i)$", *z]])}

        What is their mean ramp loss, for the margin $\Delta = {margin}$?""",
        answer=mean,
        wrong=[
            (
                Fraction(1, 5),
                "That counts the errors. Points inside the margin pay too.",
            ),
            (
                Fraction(3, 5),
                r"That is $R_\Delta$. The ramp charges a correct point less than 1.",
            ),
            (
                mean - Fraction(min(z), 5 * margin),
                "That is the hinge loss. The ramp never charges more than 1.",
            ),
        ],
        solution=rf"""The ramp is 1 for $z \le 0$ and 0 for $z \ge {margin}$. In between
        it is $1 - z/{margin}$. So the losses add up to
        ${added(loss for loss in losses if loss)} = {tex(5 * mean)}$, and their mean is
        ${tex(mean)}$.""",
        given={"z": z, "margin": margin},
    )


@question(lecture=19, minutes=1)
def choice_of_loss_in_the_proof() -> Choice:
    return Choice(
        """The proof of the margin bound uses the ramp loss. What does the ramp have
        that the count of errors lacks?""",
        right="A limit on its slope",
        wrong=[
            (
                "Values between 0 and 1 only",
                "The count has those too. It is the hinge loss that lacks them.",
            ),
            (
                "Convexity",
                "The ramp is flat on both sides, so it is not convex. Nor need it be.",
            ),
            (
                "A derivative everywhere",
                "The ramp has two corners. Contraction needs no derivative.",
            ),
        ],
        solution=r"""Contraction needs a Lipschitz constant. The ramp has $1/\Delta$.
        The count jumps, so the tiniest scores can give it any pattern.""",
    )


@question(lecture=19, minutes=3)
def points_for_a_capacity_term(draw: Draw) -> Number:
    r, limit = draw.integer(2, 9), draw.integer(1, 4)
    margin, target = draw.integer(2, 6), Fraction(draw.choice((1, 2, 4, 5)), 10)
    root = 2 * (r + limit) / (margin * target)
    draw.require(margin < r and root.denominator == 1 and root <= 100)
    shown = tex(float(target))
    return Number(
        rf"""Points lie within {r} of the origin. Scores are $u \cdot x + b$, with
        $\|u\| \le 1$ and $|b| \le {limit}$, and the margin $\Delta = {margin}$ is fixed
        before sampling. The risk bound has the term $2\rho/\Delta$. With the usual
        bound on the Rademacher complexity $\rho$ of linear scores, how many points
        bring that term down to ${shown}$?""",
        answer=root**2,
        wrong=[
            (root, r"That is $\sqrt{l}$. The complexity falls only as $1/\sqrt{l}$."),
            ((root * r / (r + limit)) ** 2, "The bias follows the signs too."),
            (
                4 * root**2,
                "That pays for choosing the margin afterwards. This one was fixed.",
            ),
        ],
        solution=rf"""The scores have $\rho \le (r + b_{{\max}})/\sqrt{{l}}$, which is
        ${r + limit}/\sqrt{{l}}$. So we need
        $\sqrt{{l}} = 2 \cdot {r + limit}/({margin} \cdot {shown}) = {tex(root)}$, and
        $l = {tex(root**2)}$.""",
        given={"r": r, "limit": limit, "margin": margin, "target": target},
    )


@question(lecture=19, minutes=1)
def choices_after_sampling() -> Choice:
    return Choice(
        r"""You apply the margin bound, with the term
        $4(r + b_{\max})/(\Delta\sqrt{l})$, to a kernel SVM. Which may you choose after
        seeing the sample?""",
        right=r"The margin $\Delta$",
        wrong=[
            (
                "The radius $r$",
                "The ball must hold the whole distribution, and not just the sample.",
            ),
            (
                r"The limit $b_{\max}$ on the bias",
                "It defines the class of scores, which symmetrisation needs fixed.",
            ),
            (
                "The kernel's width",
                r"""Each width has its own class. To try several, share $\eta$ among
                them.""",
            ),
        ],
        solution=r"""The proof takes a union bound over a grid of margins, so it holds
        for all $\Delta$ at once. It takes none over the other three.""",
    )
