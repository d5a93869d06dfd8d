"""Questions on model selection and imbalanced classes."""

from fractions import Fraction

from svmlib.course.quiz import Choice, Draw, Figure, Number, question, table, tex
from svmlib.course.quiz.bank._pencil import added, listed


@question(lecture=11, minutes=2)
def size_of_a_test_set(draw: Draw) -> Number:
    percent, size = draw.choice((4, 5, 8, 10, 15, 20, 25, 30)), 10 * draw.integer(5, 60)
    risk, target = Fraction(percent, 100), Fraction(draw.integer(1, 3), 100)
    mistakes, variance = risk * size, risk * (1 - risk)
    needed = variance / target**2
    draw.require(mistakes.denominator == needed.denominator == 1 and needed > size)
    return Number(
        f"""A classifier makes {mistakes} mistakes on {size} independent test points.
        Take that rate as its risk. How many test points in all would give the measured
        error rate a standard error of ${tex(float(target))}$?""",
        answer=needed,
        wrong=[
            (
                variance / target,
                """That makes the variance equal to the target. The standard error is
                its root.""",
            ),
            (risk / target**2, "The variance for one point is $R(1 - R)$, not $R$."),
            (4 * needed, "That makes *two* standard errors equal to the target."),
        ],
        solution=rf"""The risk is $R = {mistakes}/{size} = {tex(float(risk))}$. On $m$
        points the standard error is $\sqrt{{R(1 - R)/m}}$, and here
        $R(1 - R) = {tex(float(variance))}$. So
        $m = {tex(float(variance))}/{tex(float(target))}^2 = {needed}$.""",
        given={"mistakes": mistakes, "size": size, "target": target},
    )


@question(lecture=11, minutes=2)
def balanced_error_of_a_confusion_matrix(draw: Draw) -> Number:
    positives, negatives = draw.choice((10, 20, 25)), draw.choice((100, 200, 300, 400))
    missed, alarms = (
        draw.integer(2, positives - 3),
        negatives // 50 * draw.integer(1, 9),
    )
    found, cleared = positives - missed, negatives - alarms
    rates = Fraction(missed, positives), Fraction(alarms, negatives)
    error = (rates[0] + rates[1]) / 2
    draw.require(error.denominator <= 100)
    rows = [["label $+1$", found, missed], ["label $-1$", alarms, cleared]]
    shown = table(["", "predicted $+1$", "predicted $-1$"], rows)
    return Number(
        f"""A classifier has this confusion matrix on a test set. {shown}What is its
        balanced error, as a number from 0 to 1?""",
        answer=error,
        wrong=[
            (
                Fraction(missed + alarms, positives + negatives),
                "That is the plain error, in which the larger class counts for more.",
            ),
            (
                (Fraction(alarms, found + alarms) + Fraction(missed, missed + cleared))
                / 2,
                """That divides by the totals of the columns. Divide by the size of each
                true class.""",
            ),
            (1 - error, "That is the balanced accuracy. The error is one minus it."),
        ],
        solution=rf"""The classifier errs on {missed} of the {positives} positives, a
        rate of ${tex(float(rates[0]))}$, and on {alarms} of the {negatives} negatives,
        a rate of ${tex(float(rates[1]))}$. The balanced error is the mean of the two
        rates, ${tex(float(error))}$.""",
        given={"counts": [found, missed, alarms, cleared]},
    )


@question(lecture=11, minutes=2)
def box_with_class_weights(draw: Draw) -> Number:
    rare, C = 2 * draw.integer(3, 15), draw.integer(2, 6)
    common = rare * draw.integer(3, 9)
    size = rare + common
    draw.require(C * size <= 1000)
    share = Fraction(C * size, 2)
    bound = share / rare
    return Number(
        rf"""An SVM is trained on {rare} positive and {common} negative points. Each
        point had the penalty {C} on its slack. We reweight the classes so that each has
        the same total penalty, while the total over all {size} points stays as it was.
        In the new dual, what is the upper bound on the multiplier of a positive
        point?""",
        answer=bound,
        wrong=[
            (
                C,
                """A point's bound is its own penalty, so the box changes with the
                weights.""",
            ),
            (
                share / common,
                "That is the bound of a negative point. The rare class gets more.",
            ),
            (
                Fraction(C * common, rare),
                "That balances the classes, but by raising the total penalty.",
            ),
        ],
        solution=rf"""The total penalty is ${C} \cdot {size} = {C * size}$, so each
        class gets ${tex(float(share))}$. Shared among {rare} positive points, that is
        ${tex(float(bound))}$ each. In the dual a point's penalty is the upper bound on
        its multiplier, so $0 \le \alpha_i \le {tex(float(bound))}$.""",
        given={"rare": rare, "common": common, "C": C},
    )


@question(lecture=11, minutes=3)
def area_under_the_roc_curve(draw: Draw) -> Number:
    scores, y = (
        sorted(draw.sample([*range(-5, 0), *range(1, 6)], 7)),
        draw.sample([1] * 3 + [-1] * 4),
    )
    positives = [score for score, label in zip(scores, y, strict=True) if label > 0]
    negatives = [score for score in reversed(scores) if score not in positives]
    above = [sum(score > negative for score in positives) for negative in negatives]
    area = Fraction(sum(above), 12)
    draw.require(Fraction(1, 2) < area < 1)
    recalls = [Fraction(count, 3) for count in above]
    hits, clear = sum(s > 0 for s in positives), sum(s < 0 for s in negatives)
    figure = Figure(
        f"""On a line of scores, class +1 is at {", ".join(map(str, positives))} and
        class -1 at {", ".join(map(str, negatives[::-1]))}.""",
        x=(-6, 6),
        axes=("f", ""),
    )
    return Number(
        """Seven test points are placed on the line at their scores. A point is flagged
        as positive if its score exceeds a threshold. What is the area under the ROC
        curve, the plot of the true positive rate against the false positive rate?""",
        figure=figure.points(scores, y),
        answer=area,
        wrong=[
            (
                Fraction(hits + clear, 7),
                """That is the accuracy at the threshold 0. The curve uses every
                threshold.""",
            ),
            (
                1 - area,
                "That is the area over the curve. High scores are flagged first.",
            ),
        ],
        solution=rf"""Lower the threshold from the right. Each positive point that it
        passes raises the curve by $\tfrac13$, and each negative moves it across by
        $\tfrac14$. At the four negatives, from right to left, the height is
        {listed(recalls)}. So the area is
        $\tfrac14 ({added(recalls)}) = {tex(area)}$.""",
        given={"scores": scores, "y": y},
    )


@question(lecture=11, minutes=1)
def score_of_the_winning_setting() -> Choice:
    return Choice(
        """You train 500 SVMs with different settings, and keep the one with the least
        error on a separate validation set. How good is that error as an estimate of the
        winner's risk?""",
        right="It tends to be lower than the risk.",
        wrong=[
            (
                "It tends to exceed the risk.",
                """A minimum over many noisy estimates favours those whose luck was
                good, not bad.""",
            ),
            (
                "It equals the risk on average.",
                """That holds for a classifier fixed in advance. The validation points
                were not trained on, but they chose this one, and choosing is a kind of
                training.""",
            ),
            (
                "It is an upper bound on the risk.",
                """An error rate on a sample can fall on either side of the risk. A
                bound needs an allowance for chance, and here for the choice too.""",
            ),
        ],
        solution="""Each of the 500 errors is a risk plus some luck, and the winner was
        picked partly for its luck. This is selection bias. An unbiased estimate needs
        test points that had no part in the choice.""",
    )


@question(lecture=11, minutes=1)
def step_before_the_split() -> Choice:
    return Choice(
        """Which step can be done on all the data, before they are cut into folds, with
        no leakage?""",
        right="taking the logarithm of each feature",
        wrong=[
            (
                "scaling each feature to unit variance",
                """The variances are learned from the data, held-out points included.
                The leak is usually small, but it is one.""",
            ),
            (
                "keeping the features that match the labels best",
                """That uses the labels of the held-out points, and can make pure noise
                look like a pattern.""",
            ),
            (
                "filling gaps with a feature's mean",
                """The mean is learned from the data, so held-out points would shape the
                training rows.""",
            ),
        ],
        solution="""Leakage is any path from held-out data into the model. A fixed
        function of one row, such as the logarithm, opens none. A step that computes
        anything from several rows belongs inside the folds.""",
    )


@question(lecture=11, minutes=1)
def accuracy_with_a_rare_class() -> Choice:
    return Choice(
        """In a test set, 2% of the patients are ill. A classifier has an accuracy of
        97% on it. What follows?""",
        right="Calling everyone healthy is more accurate.",
        wrong=[
            (
                "It finds about 97% of those who are ill.",
                """The accuracy is mostly that on the healthy. It could miss every ill
                patient and still reach 97%.""",
            ),
            (
                "About 97% of those whom it flags are ill.",
                """Even if it finds all the ill, its 3% of false alarms outnumber them.
                At most 40% of those flagged are ill.""",
            ),
            (
                "It is no better than chance at finding the ill.",
                """It might find every one of them, at the price of some false alarms.
                Accuracy alone does not say.""",
            ),
        ],
        solution="""The constant answer "healthy" is right 98% of the time. That does
        not make the classifier useless: it shows that accuracy is the wrong score for a
        rare class. Look at the recall of each class.""",
    )
