"""Questions on many classes, and on reporting a result."""

from fractions import Fraction
from itertools import combinations

from svmlib.course.quiz import Choice, Draw, Number, question, table, tex
from svmlib.course.quiz.bank._pencil import added, listed


@question(lecture=15, minutes=3)
def winner_of_the_vote(draw: Draw) -> Choice:
    # Two classes have two votes. The third loses twice narrowly, and wins once by far.
    one, other, third, last = draw.sample("PQRS")
    wins = {
        (one, other): draw.integer(1, 5),
        (one, third): draw.integer(1, 2),
        (other, third): draw.integer(1, 2),
        (other, last): draw.integer(1, 5),
        (third, last): draw.integer(4, 7),
        (last, one): draw.integer(1, 5),
    }
    scores = {
        (a, c): wins.get((a, c)) or -wins[c, a] for a, c in combinations("PQRS", 2)
    }
    own = {
        name: [f if name == a else -f for (a, c), f in scores.items() if name in (a, c)]
        for name in "PQRS"
    }
    total = {name: sum(own[name]) for name in own}
    second, first = sorted((one, other), key=lambda name: total[name])
    draw.require(total[third] > total[first] > total[second])
    rows = [(f"{a} against {c}", f) for (a, c), f in scores.items()]
    return Choice(
        f"""One-against-one has these scores at a point, each positive in favour of the
        class named first. A tie in votes goes to the class with the greater total: the
        sum of its three scores, each signed so that a win is positive.
        {table(["SVM", "score"], rows)} Which class is predicted?""",
        right=first,
        wrong=[
            (second, f"It ties on two votes, but its total is only ${total[second]}$."),
            (
                third,
                "It has the greatest total, but one vote. Totals only break a tie.",
            ),
            (
                last,
                """It has one vote. A negative score is a vote for the class named
                second.""",
            ),
        ],
        sort=True,
        solution=f"""{first} and {second} have two votes each, and the others one. The
        total for {first} is ${added(own[first])} = {total[first]}$, and for {second} it
        is ${added(own[second])} = {total[second]}$. So {first} wins.""",
        given={"scores": scores},
    )


@question(lecture=15, minutes=2)
def points_in_the_pairwise_svms(draw: Draw) -> Number:
    sizes = [10 * draw.integer(1, 5) for _ in range(draw.integer(5, 6))]
    M, l = len(sizes), sum(sizes)
    draw.require(l < 200)
    pairs = M * (M - 1) // 2
    return Number(
        f"""A training set has {M} classes, with {listed(sizes)} points. One-against-one
        trains its SVMs. What do the sizes of their training sets add up to?""",
        answer=(M - 1) * l,
        wrong=[
            (
                M * l,
                "That is one-against-the-rest, whose SVMs each see all the points.",
            ),
            (
                pairs * l,
                "Each pairwise SVM sees the points of its own two classes alone.",
            ),
            (
                2 * (M - 1) * l,
                "That trains each pair twice. One SVM serves both orders.",
            ),
        ],
        solution=rf"""There are {pairs} SVMs, and a point is in those that pair its
        class with one of the other {M - 1}. With {l} points the total is
        ${M - 1} \cdot {l} = {(M - 1) * l}$.""",
        given={"sizes": sizes},
    )


@question(lecture=15, minutes=3)
def p_value_of_the_sign_test(draw: Draw) -> Number:
    m, both, n = 50 * draw.integer(4, 10), draw.integer(3, 12), draw.integer(5, 9)
    first, second = (both + alone for alone in draw.sample((1, n - 1)))
    p = Fraction(2 * (n + 1), 2**n)
    return Number(
        f"""On the same {m} test rows, one classifier makes {first} mistakes and another
        {second}. On {both} of the rows both are wrong. What is the two-sided p-value of
        the sign test?""",
        answer=p,
        wrong=[
            (p / 2, "That is one tail. A split as lopsided the other way counts too."),
            (
                Fraction(2, 2**n),
                "That leaves out the split that was seen, which counts too.",
            ),
        ],
        solution=rf"""Only the discordant rows count, and they split {first - both} to
        {second - both}. Of the $2^{{{n}}}$ ways for {n} fair tosses to fall, $1 + {n}$
        have at most one head, and as many at most one tail. So the p-value is
        ${2 * (n + 1)}/{2**n} = {tex(p)}$.""",
        given={"m": m, "first": first, "second": second, "both": both},
    )


@question(lecture=15, minutes=1)
def no_mistakes_on_the_test_set() -> Choice:
    return Choice(
        """A classifier makes no mistakes on 100 independent test rows. Which is the
        exact 95% confidence interval for its risk?""",
        right="From 0 to about 3.6%",
        wrong=[
            (
                "From 0 to 0, as the standard error is 0",
                """The estimated standard error fails here. A risk of 1% often gives no
                mistakes.""",
            ),
            (
                "From 0 to about 1%",
                """A risk of 1% gives no mistakes more than a third of the time, so it
                is not the limit.""",
            ),
            (
                "From 0 to about 9.8%",
                """That uses the standard error at a risk of a half. A small risk varies
                far less.""",
            ),
        ],
        solution=r"""A risk $R$ is ruled out when no mistakes would have a chance below
        2.5%. The chance is $(1 - R)^{100} \approx e^{-100R}$, which falls to 2.5% near
        $R = 0.036$.""",
    )


@question(lecture=15, minutes=1)
def difference_that_is_not_significant() -> Choice:
    return Choice(
        """An SVM makes fewer test mistakes than a baseline, and the sign test gives a
        p-value of $0.4$. What should the report say?""",
        right="This test set cannot tell which is better.",
        wrong=[
            (
                "The two have the same risk.",
                "A small test set can miss even a large difference.",
            ),
            (
                "The SVM is the better with probability $0.6$.",
                """The p-value is a chance of the data if the risks are equal, not a
                chance that they are.""",
            ),
            (
                "Other splits will be tried until one decides.",
                """Try enough splits and one will be significant by luck. Only new rows
                add evidence.""",
            ),
        ],
        solution="""Equally good classifiers would split the discordant rows at least
        this unevenly 40% of the time. That is no evidence of a difference, and no proof
        that there is none.""",
    )


@question(lecture=15, minutes=1)
def certified_on_shuffled_labels() -> Choice:
    return Choice(
        """By mistake the labels of two equally large classes were shuffled at random
        before a soft-margin SVM was trained. The solver ran to its end. Which check
        reveals the mistake?""",
        right="The error on held-out rows",
        wrong=[
            (
                "The duality gap",
                """The gap closes at the optimum of any such problem, whatever the
                labels mean.""",
            ),
            (
                "The violation of the KKT conditions",
                """They say that the problem posed was solved, not that it was worth
                posing.""",
            ),
            (
                r"The value of $\sum_i \alpha_i y_i$",
                "That is a constraint of the dual, so it is 0 with any labels.",
            ),
        ],
        solution="""A certificate vouches for the optimisation, and random labels are
        certified just as well. On rows that it has not seen, the model is right only
        half the time.""",
    )
