"""Questions on scores and probabilities."""

from fractions import Fraction

from svmlib.course.quiz import Choice, Draw, Number, question, table, tex


@question(lecture=17, minutes=2)
def cheapest_threshold(draw: Draw) -> Number:
    miss, alarm = draw.sample(range(2, 26), 2)
    total, ratio = miss + alarm, Fraction(min(miss, alarm), max(miss, alarm))
    draw.require(ratio < Fraction(3, 4))
    return Number(
        f"""A missed positive costs {miss}, a false positive costs {alarm}, and a right
        answer costs nothing. A point is positive with probability $p$. Above which
        value of $p$ is it cheaper, on average, to predict $+1$?""",
        answer=Fraction(alarm, total),
        wrong=[
            (
                Fraction(miss, total),
                "The costs are swapped. A dearer miss should *lower* the threshold.",
            ),
            (Fraction(1, 2), "One half is right only when the two costs are equal."),
            (ratio, "A ratio of the two costs gives odds, and not a probability."),
        ],
        solution=f"""Predicting $-1$ costs ${miss}p$ on average, and predicting $+1$
        costs ${alarm}(1 - p)$. The second is smaller when ${total}p > {alarm}$, so the
        threshold is ${tex(Fraction(alarm, total))}$.""",
        given={"miss": miss, "alarm": alarm},
    )


@question(lecture=17, minutes=3)
def scores_that_losses_aim_at(draw: Draw) -> Choice:
    positives, negatives = draw.sample(range(2, 21), 2)
    p = Fraction(positives, positives + negatives)
    sign, mean = 1 if positives > negatives else -1, 2 * p - 1
    not_graded = "The hinge loss is linear on $[-1, 1]$, so it is least at an end."
    not_p = "The squared hinge aims at the mean label $2p - 1$, not at $p$."
    return Choice(
        f"""At one point $x$ there are {positives} positive and {negatives} negative
        labels. There is no regulariser. Which score $f(x)$ gives them the least total
        hinge loss, and which the least total squared hinge loss, in that order?""",
        right=(sign, mean),
        wrong=[
            ((mean, mean), not_graded),
            ((sign, p), not_p),
            ((mean, p), f"{not_graded} {not_p}"),
        ],
        solution=f"""Both minimisers lie in $[-1, 1]$. There the hinge losses add up to
        ${positives}(1 - f) + {negatives}(1 + f)$, a line that is least at
        $f = {sign}$. Their squares add up to
        ${positives}(1 - f)^2 + {negatives}(1 + f)^2$, whose derivative vanishes at
        $f = {tex(mean)}$.""",
        given={"positives": positives, "negatives": negatives},
    )


@question(lecture=17, minutes=1)
def a_constant_forecast() -> Choice:
    return Choice(
        """Of all patients, 30% have a certain disease. A model gives every patient the
        probability 0.3. What is true of it?""",
        right="It is calibrated, and its AUC is 0.5.",
        wrong=[
            (
                "It is not calibrated, and its AUC is 0.5.",
                """Calibration asks only that 30% of those who are given 0.3 are ill,
                and they are. It does not ask that patients be told apart.""",
            ),
            (
                "It is calibrated, and its AUC is 0.3.",
                """The share of positives is the chance level of *precision*. For the
                AUC every pair ties, and a tie counts one half.""",
            ),
            (
                "It is not calibrated, and its AUC is 0.7.",
                """The figure 0.7 is the accuracy of calling everyone healthy, not the
                AUC. And 30% of those who are given 0.3 are indeed ill.""",
            ),
        ],
        solution="""Among the patients who are given 0.3, which is all of them, 30% are
        ill: it is calibrated. Every pair of patients ties, so the AUC is one half. A
        forecast can be calibrated and useless.""",
    )


@question(lecture=17, minutes=2)
def score_of_an_even_chance(draw: Draw) -> Number:
    A, B = draw.integer(-12, -2), draw.nonzero(-15, 15)
    draw.require(B % A)
    score = Fraction(-B, A)
    return Number(
        rf"""Platt scaling turns an SVM's score $f$ into the probability
        $\hat p = 1/(1 + e^{{Af + B}})$, with $A = {A}$ and $B = {B}$. At which score
        is $\hat p = 1/2$?""",
        answer=score,
        wrong=[
            (0, "That is the SVM's own boundary. A non-zero $B$ moves it."),
            (-score, "Check the sign: $Af + B = 0$ gives $f = -B/A$."),
            (-B, "That would be right for $A = 1$. Divide by $A$."),
        ],
        solution=f"""The probability is $1/2$ when the exponential is 1, that is, when
        ${A}f {B:+} = 0$. So $f = {tex(score)}$. Between this score and 0, the
        calibrated model and the SVM predict different classes.""",
        given={"A": A, "B": B},
    )


@question(lecture=17, minutes=1)
def what_platt_scaling_keeps() -> Choice:
    return Choice(
        r"""We pass an SVM's scores through a rising sigmoid, fitted by Platt scaling,
        and predict $+1$ when $\hat p > 1/2$. What is sure to be the same as before on
        a test set?""",
        right="The area under the ROC curve",
        wrong=[
            (
                "The accuracy",
                """The forecast crosses one half at the score $-B/A$, not at 0, so some
                predictions can change.""",
            ),
            (
                "The number of points predicted positive",
                "The boundary moves from 0 to $-B/A$, and points may cross it.",
            ),
            (
                "The recall of the positive class",
                """Recall belongs to one threshold, and that has moved. We are now at
                another point of the same ROC curve.""",
            ),
        ],
        solution="""A rising function keeps the order of the scores, and the ROC curve
        depends on nothing else. The other three depend on the threshold, which moves
        from $0$ to $-B/A$.""",
    )


@question(lecture=17, minutes=3)
def average_precision_of_a_ranking(draw: Draw) -> Number:
    scores = sorted(draw.sample(range(-9, 10), 7), reverse=True)
    y = draw.sample([1] * 3 + [-1] * 4)
    ranks = [rank for rank, label in enumerate(y, start=1) if label > 0]
    precisions = [Fraction(found, rank) for found, rank in enumerate(ranks, start=1)]
    mean = sum(precisions, Fraction()) / 3
    draw.require(mean < 1 and mean.denominator <= 45)
    pairs_in_order = sum(y[rank:].count(-1) for rank in ranks)
    rows = [(f"${f}$", f"${label:+}$") for f, label in zip(scores, y, strict=True)]
    return Number(
        "A classifier gives seven test points these scores. What is its average "
        f"precision?\n\n{table(['score', 'label'], rows)}",
        answer=mean,
        wrong=[
            (
                Fraction(pairs_in_order, 12),
                "That is the share of pairs in order: the area under the ROC curve.",
            ),
            (
                precisions[-1],
                "That is the precision at the last positive only. Average all three.",
            ),
        ],
        solution=f"""Lower the threshold. The three positives are found when
        {ranks[0]}, {ranks[1]} and {ranks[2]} points have been flagged, so the
        precisions there are ${", ".join(map(tex, precisions))}$. Their mean is
        ${tex(mean)}$.""",
        given={"scores": scores, "y": y},
    )


@question(lecture=17, minutes=2)
def precision_from_two_rates(draw: Draw) -> Number:
    positives, negatives = 10 * draw.integer(1, 5), 100 * draw.integer(3, 9)
    tpr, fpr = 10 * draw.integer(6, 9), draw.choice((2, 3, 4, 5, 10))
    found, alarms = positives * tpr // 100, negatives * fpr // 100
    draw.require(found + alarms <= 100)
    precision = Fraction(found, found + alarms)
    return Number(
        f"""A test set has {positives} positives and {negatives} negatives. A classifier
        has a true positive rate of {tpr}% and a false positive rate of {fpr}%. What
        is its precision, as a fraction?""",
        answer=precision,
        wrong=[
            (Fraction(tpr, 100), "That is the recall: the share of positives found."),
            (
                Fraction(tpr, tpr + fpr),
                "That would be right if the two classes were equally common.",
            ),
            (
                1 - Fraction(fpr, 100),
                "That is the share of negatives passed, not of flags that are right.",
            ),
        ],
        solution=f"""It flags {found} of the positives and {alarms} of the negatives.
        Of these {found + alarms} points {found} are positive, so the precision is
        ${tex(precision)}$.""",
        given={"positives": positives, "negatives": negatives, "tpr": tpr, "fpr": fpr},
    )


@question(lecture=17, minutes=1)
def outer_folds_that_disagree() -> Choice:
    return Choice(
        """In a nested cross-validation, the inner searches choose $C = 1$ in three
        outer folds and $C = 100$ in the other two. What does the mean outer error
        estimate?""",
        right="The risk of searching for $C$ and then training",
        wrong=[
            (
                "The risk of the SVM with $C = 1$, which won most often",
                """Two of the five errors belong to another $C$. The outer folds judge
                whatever the search chose; they do not vote.""",
            ),
            (
                "The risk of the best $C$ in the grid",
                """The search can miss the best $C$, and the outer error includes the
                cost of those misses.""",
            ),
            (
                "Nothing, until the folds agree on one $C$",
                """They need not agree. The choice is a part of the procedure, and
                varies with the sample as $w$ does.""",
            ),
        ],
        solution="""Each outer fold tests the result of the whole procedure, search
        included, on points that it never saw. So the mean estimates the risk of the
        procedure. For a final model, run it once more on all the points.""",
    )
