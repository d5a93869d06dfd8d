"""Questions on margins and structural risk minimisation."""

from fractions import Fraction

from svmlib.course.quiz import Choice, Draw, Number, question, table, tex
from svmlib.course.quiz.bank._pencil import listed, scatter, sign


@question(lecture=13, minutes=3)
def guarantee_of_the_chosen_level(draw: Draw) -> Number:
    # In tenths, the square roots of the empirical risks and of the capacity terms.
    fits = sorted(draw.sample(range(8), 4), reverse=True)
    terms = sorted(draw.sample(range(1, 10), 4))
    bounds = [a * a + a * e + e * e for a, e in zip(fits, terms, strict=True)]
    least = min(bounds)
    draw.require(bounds.count(least) == 1 and least in bounds[1:3])
    rows = [(k + 1, fits[k] ** 2 / 100, terms[k] ** 2 / 100) for k in range(4)]
    data = table(["level", r"$R_\text{emp}$", "$E$"], rows)
    return Number(
        rf"""These are the least empirical risk and the capacity term at each level of a
        structure, with the confidence already shared among them. {data} Structural risk
        minimisation uses the bound $R_\text{{emp}} + \sqrt{{E R_\text{{emp}}}} + E$.
        What risk does it guarantee for the classifier that it returns?""",
        answer=Fraction(least, 100),
        wrong=[
            (
                bounds[3] / 100,
                """That is the level with the best fit, which pays too much for
                capacity.""",
            ),
            (
                bounds[0] / 100,
                "That is the level with the least capacity, which fits too badly.",
            ),
            (
                (fits[3] ** 2 + fits[3] * terms[0] + terms[0] ** 2) / 100,
                """That joins the fit of the last level to the capacity of the first. No
                classifier has both.""",
            ),
        ],
        solution=f"""The four bounds are {listed(bound / 100 for bound in bounds)}. It
        returns the classifier with the least, that of level
        {bounds.index(least) + 1}.""",
        given={"rows": rows},
    )


@question(lecture=13, minutes=3)
def ratio_of_radius_to_margin(draw: Draw) -> Number:
    # From the centre: the ends of a diameter, and two points that hold the band.
    u, v = draw.integer(3, 4), draw.nonzero(-3, 3)
    margin, height = draw.integer(1, 2), draw.integer(-2, 2)
    square = u * u + v * v
    draw.require(margin**2 + height**2 <= square - 5)
    centre, order, label = draw.point(1, 4), sign(draw), sign(draw)
    around = [(-u, -v), (-margin, height), (margin, height), (u, v)]
    X = [(centre[0] + p, centre[1] + q)[::order] for p, q in around]
    y = [-label, -label, label, label]
    q = Fraction(square, margin**2)
    return Number(
        r"""Let $r$ be the radius of the smallest ball that holds these four points, and
        $\Delta$ the distance from their optimal hyperplane to the nearest of them. What
        is $r^2/\Delta^2$?""",
        figure=scatter(X, y),
        answer=q,
        wrong=[
            (
                q / 4,
                r"That uses the width of the band. The margin $\Delta$ is half of it.",
            ),
            (4 * q, "That uses the diameter of the ball, not its radius."),
            (
                Fraction(max(a * a + b * b for a, b in X), margin**2),
                """That centres the ball on the origin. The smallest ball moves with the
                data.""",
            ),
        ],
        solution=rf"""The ball with the diameter from ${tex(X[0])}$ to ${tex(X[3])}$
        holds the other two points, so $r^2 = {u}^2 + {abs(v)}^2 = {square}$. Those two
        are {2 * margin} apart, and their bisector keeps at least {margin} from every
        point, so $\Delta = {margin}$. The ratio is ${tex(q)}$.""",
        given={"X": X, "y": y},
    )


@question(lecture=13, minutes=2)
def empirical_margin_risk(draw: Draw) -> Number:
    length, margin = draw.integer(2, 4), draw.integer(2, 3)
    edge = length * margin
    wrong, close = draw.integer(1, 2), draw.integer(1, 4)
    products = draw.sample(
        [
            -draw.integer(1, 2 * edge)
            if i < wrong
            else draw.integer(1, edge - 1)
            if i < wrong + close
            else draw.integer(edge + 1, 2 * edge)
            for i in range(8)
        ]
    )
    y = draw.sample([1, -1] * 4)
    scores = [label * product for label, product in zip(y, products, strict=True)]
    data = table(
        ["$y_i$", "$f(x_i)$"], zip((f"${s:+}$" for s in y), scores, strict=True)
    )
    return Number(
        rf"""A linear score $f$ has $\|w\| = {length}$, and these values on eight
        training points. {data} What is its empirical margin risk at the distance
        $\Delta = {margin}$?""",
        answer=Fraction(wrong + close, 8),
        wrong=[
            (
                Fraction(close, 8),
                "That leaves out the points on the wrong side, which count too.",
            ),
            (
                Fraction(sum(product < margin for product in products), 8),
                r"""That compares scores with $\Delta$. Divide them by $\|w\|$ to get
                distances.""",
            ),
        ],
        solution=rf"""A point counts if $y_i f(x_i)/\|w\| < {margin}$, that is, if
        $y_i f(x_i) < {edge}$. The products are {listed(products)}. So {wrong + close}
        of the 8 count.""",
        given={"y": y, "scores": scores, "length": length, "margin": margin},
    )


@question(lecture=13, minutes=1)
def limit_of_structural_risk_minimisation() -> Choice:
    return Choice(
        """Structural risk minimisation runs on a fixed structure with infinitely many
        levels, under the conditions that make it consistent. As the sample grows, what
        does its risk tend to?""",
        right="The infimum over all the levels",
        wrong=[
            (
                "The Bayes risk of the distribution",
                """Only if the levels come that close. No line gets all the XOR corners
                right.""",
            ),
            (
                "The infimum over the first level",
                """Capacity gets cheaper as the sample grows, so later levels come
                within reach.""",
            ),
            (
                "Zero, like the capacity term",
                """The empirical risk tends to the true risk, which noise keeps above
                zero.""",
            ),
        ],
        solution="""It finds the best that the structure holds: the infimum of the risk
        over the union of the levels. That need not be the best there is.""",
    )


@question(lecture=13, minutes=1)
def vc_dimension_after_a_wide_margin() -> Choice:
    return Choice(
        r"""A linear SVM with a bias, on 1000 features, turns out to have
        $r^2/\Delta^2 = 9$. What is the least $h$ that makes the VC bound valid for
        it?""",
        right=1001,
        wrong=[
            (
                10,
                """That limits the fat-shattering dimension, which needs a bound of its
                own.""",
            ),
            (
                9,
                """The ratio was measured on the sample, and the class must be fixed
                before it.""",
            ),
            (1000, "That is for hyperplanes through the origin. The bias adds one."),
        ],
        sort=True,
        solution="""The class that was fixed before the sample is that of all
        hyperplanes, with $h = d + 1$, whatever margin one of them achieves. To profit
        from the margin, use the margin bound.""",
    )


@question(lecture=13, minutes=1)
def two_valid_bounds() -> Choice:
    return Choice(
        """Two bounds hold on the same problem: the risk of an SVM is at most $0.2$, and
        that of a perceptron is at most $0.4$. What follows?""",
        right="Either may have the lower risk.",
        wrong=[
            (
                "The SVM has the lower risk.",
                "The risks could be $0.15$ for the SVM and $0.05$ for the perceptron.",
            ),
            (
                "The risks differ by at most $0.2$.",
                """The risks could be $0$ and $0.4$. The bounds differ by $0.2$, but not
                the risks.""",
            ),
            (
                "The perceptron's risk is at least $0.2$.",
                "A bound may be very loose. Neither gives a lower limit on anything.",
            ),
        ],
        solution="""An upper bound on each of two numbers does not say which is smaller.
        To compare the methods, test both on the same held-out points.""",
    )
