"""Questions on the VC bound."""

from fractions import Fraction

from svmlib.course.quiz import Choice, Draw, Figure, Number, question, tex
from svmlib.course.quiz.bank._pencil import Vector, added, listed, minus


@question(lecture=12, minutes=3)
def bound_for_a_finite_class(draw: Draw) -> Number:
    size, confidence = draw.integer(5, 17), draw.integer(2, 4)
    deviation = draw.choice((Fraction(1, 10), Fraction(1, 5), Fraction(1, 4)))
    l = (size + confidence) / (2 * deviation**2)
    mistakes = draw.integer(2, 20) * l / 100
    draw.require(l <= 1000 and l.denominator == mistakes.denominator == 1)
    rate = mistakes / l
    return Number(
        rf"""For a fixed classifier and $l$ independent examples, Hoeffding's inequality
        says that the risk exceeds the empirical risk by more than $\varepsilon$ with
        probability at most $e^{{-2l\varepsilon^2}}$. Of $N$ classifiers fixed in
        advance, the best makes {mistakes} mistakes on {l} examples. With
        $\ln N = {size}$ and $\ln(1/\eta) = {confidence}$, what bound on its risk holds
        with probability at least $1 - \eta$?""",
        answer=rate + deviation,
        wrong=[
            (
                round(rate + (confidence / (2 * l)) ** 0.5, 3),
                r"""That treats the winner as the only candidate. The choice costs
                $\ln N$.""",
            ),
            (
                float(rate + deviation**2),
                r"That adds $\varepsilon^2$. Take the square root.",
            ),
            (float(deviation), "That is only the deviation. Add the empirical risk."),
        ],
        solution=rf"""By the union bound, some classifier strays with probability at
        most $N e^{{-2l\varepsilon^2}}$. Setting that to $\eta$ gives
        $\varepsilon^2 = ({size} + {confidence})/(2 \cdot {l}) = {tex(deviation**2)}$.
        So the risk is at most
        ${added(map(float, (rate, deviation)))} = {tex(float(rate + deviation))}$.""",
        given={
            "log_size": size,
            "log_confidence": confidence,
            "mistakes": mistakes,
            "l": l,
        },
    )


def _area(a: Vector, b: Vector, c: Vector) -> int:
    """Return twice the signed area of a triangle."""
    (p, q), (r, s) = minus(b, a), minus(c, a)
    return p * s - q * r


@question(lecture=12, minutes=2)
def labelling_that_no_line_gives(draw: Draw) -> Choice:
    X = [draw.point(0, 6) for _ in range(4)]
    # With these weights the points add up to 0, and so do the weights.
    weights = [(-1) ** i * _area(*X[:i], *X[i + 1 :]) for i in range(4)]
    draw.require(min(map(abs, weights)) >= 5)  # No three are nearly in a row.
    sides = [
        "".join(name for name, w in zip("PQRS", weights, strict=True) if w * side > 0)
        for side in (1, -1)
    ]
    inner, outer = sorted(sides, key=lambda side: (len(side), side))
    draw.require(len(inner) == 1 or draw.integer(1, 8) == 1)  # Evens the two shapes.
    singles = draw.sample(
        [name for name in "PQRS" if name != inner], 1 + (len(inner) == 2)
    )
    pairs = draw.sample([p for p in ("PQ", "PR", "PS") if p != inner], 3 - len(singles))

    def option(names: str) -> str:
        rest = [name for name in "PQRS" if name not in names]
        return f"{', '.join(names)} against {', '.join(rest)}"

    places = ", ".join(f"{name} at {x}" for name, x in zip("PQRS", X, strict=True))
    return Choice(
        "Which division of these four points into two classes can no line produce?",
        figure=Figure(f"Four points: {places}.", (0, 6), (0, 6)).points(
            X, labels="PQRS"
        ),
        right=option(inner),
        wrong=[
            *(
                (option(n), f"{n} is a corner of the hull, so a line cuts it off.")
                for n in singles
            ),
            *(
                (
                    option(p),
                    f"The segment {p} misses the other segment, so a line fits.",
                )
                for p in pairs
            ),
        ],
        solution=(
            f"The segments {inner} and {outer} cross"
            if len(inner) == 2
            else f"{inner} lies inside the triangle {outer}"
        )
        + ". A point in both convex hulls would lie on both sides of the line.",
        given={"X": X},
    )


@question(lecture=12, minutes=2)
def labellings_by_intervals(draw: Draw) -> Number:
    X = sorted(draw.sample(range(-9, 10), draw.integer(5, 9)))
    l = len(X)
    runs = l * (l + 1) // 2
    return Number(
        rf"""A classifier answers $+1$ inside an interval $[a, b]$ and $-1$ outside it.
        As $a$ and $b$ vary, how many different labellings of the points {listed(X)} can
        it produce?""",
        answer=runs + 1,
        wrong=[
            (
                2**l,
                """That is all labellings. An interval cannot skip a point between two
                that it holds.""",
            ),
            (runs, "An interval may also hold no point at all."),
            (
                l + 1,
                "That is the count for thresholds. An interval has two ends to move.",
            ),
        ],
        solution=rf"""The positive points form one unbroken run. There are {l} runs of
        one point, {l - 1} of two, and so on: ${l} \cdot {l + 1}/2 = {runs}$ in all. The
        labelling with no positive point makes {runs + 1}.""",
        given={"X": X},
    )


@question(lecture=12, minutes=2)
def capacity_term_for_a_target(draw: Draw) -> Number:
    gap, rate = Fraction(draw.integer(1, 3), 10), Fraction(draw.integer(2, 20), 100)
    l, target = 100 * draw.integer(4, 10), gap + rate
    t, R, g = (tex(float(value)) for value in (target, rate, gap))
    return Number(
        rf"""The VC bound says that $R - R_\text{{emp}} \le \sqrt{{ER}}$, for the risk
        $R$ and the capacity term $E$. A classifier makes {rate * l} mistakes on {l}
        training points. What is the greatest $E$ that still guarantees $R \le {t}$?""",
        answer=gap**2 / target,
        wrong=[
            (
                gap**2 / rate,
                r"""That puts $R_\text{emp}$ under the root, a shortcut that is no
                guarantee.""",
            ),
            (
                float(gap**2),
                r"""That leaves out $R$: the deviation is measured in units of
                $\sqrt{R}$.""",
            ),
            (
                float(gap),
                r"""The bound exceeds $R_\text{emp}$ by just $E$ only with no training
                errors.""",
            ),
        ],
        solution=rf"""Here $R_\text{{emp}} = {R}$. The greatest $R$ that the inequality
        allows makes it an equation. Put $R = {t}$ and square: ${g}^2 = {t}\,E$, so
        $E = {tex(gap**2 / target)}$.""",
        given={"mistakes": rate * l, "l": l, "target": target},
    )


@question(lecture=12, minutes=1)
def evidence_of_shattering() -> Choice:
    return Choice(
        """A class shatters a certain set of 5 points, and fails to shatter a certain
        set of 7. What is the most that follows about its VC dimension $h$?""",
        right=r"$h \ge 5$",
        wrong=[
            (
                "$h = 5$",
                "A larger set may be shattered too. One set gives only a lower bound.",
            ),
            (
                r"$5 \le h \le 6$",
                """An upper bound needs every set of 7 to fail. Another such set may be
                shattered.""",
            ),
            (
                r"$h \le 6$",
                """One failure proves nothing: lines cannot shatter three points in a
                row, yet $h = 3$.""",
            ),
        ],
        solution="""The VC dimension is the size of the largest shattered set. One
        success gives a lower bound. An upper bound needs an argument about all
        sets.""",
    )


@question(lecture=12, minutes=1)
def meaning_of_the_confidence() -> Choice:
    return Choice(
        r"""A VC bound is stated with $\eta = 0.05$. What has a chance of at most
        5%?""",
        right="Drawing a sample on which the bound fails",
        wrong=[
            (
                "Misclassifying a new point",
                "That chance is the risk, which is what the bound is about.",
            ),
            (
                "Having a risk above the empirical risk",
                "That is usual for a trained classifier. The bound limits by how much.",
            ),
            (
                "Choosing a classifier that is not the best in its class",
                """The bound says nothing of which member is chosen. It covers them all
                at once.""",
            ),
        ],
        solution="""The probability is over the draw of the training sample. On at least
        95% of samples, every member of the class has a risk within its bound.""",
    )


@question(lecture=12, minutes=1)
def bound_of_one() -> Choice:
    return Choice(
        """An SVM with a Gaussian kernel makes no mistakes on 500 training points. Its
        VC bound is 1. What does the bound say about its risk?""",
        right="Nothing: the risk could be high or low.",
        wrong=[
            (
                "It is high: the SVM has overfitted.",
                """An upper bound cannot show that a risk is high. Held-out points might
                show it to be low.""",
            ),
            (
                "It is low: no training point is wrong.",
                """This class can fit any labels, so a perfect fit is no evidence by
                itself.""",
            ),
            (
                "It is no lower than that of a linear SVM.",
                """A linear SVM may have a smaller bound, but two upper bounds do not
                rank two risks.""",
            ),
        ],
        solution="""Every risk is at most 1, so the bound is vacuous. It always is for
        this kernel, whose VC dimension is infinite. To learn the risk, hold data
        out.""",
    )
