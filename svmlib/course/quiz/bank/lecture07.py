"""Questions on feature maps and kernels."""

from fractions import Fraction
from math import factorial, prod

from svmlib.course.quiz import Choice, Draw, Number, question, tex
from svmlib.course.quiz.bank._pencil import (
    data_table,
    dot,
    listed,
    minus,
    nonzero_point,
    sign,
    worked_dot,
)


@question(lecture=7, minutes=3)
def score_with_a_polynomial_kernel(draw: Draw) -> Number:
    *X, new = points = [nonzero_point(draw, 2) for _ in range(4)]
    label, shares = sign(draw), draw.point(1, 2)
    y, alpha = [label, label, -label], [*shares, sum(shares)]
    offset, b = draw.integer(1, 2), draw.nonzero(-5, 5)
    products = [dot(x, new) for x in X]
    values = [(t + offset) ** 2 for t in products]
    draw.require(len(set(points)) == 4 and max(values) <= 49)
    signed = [own * a for own, a in zip(y, alpha, strict=True)]
    shown = data_table(X, y, (r"$\alpha_i$", alpha))
    return Number(
        rf"""A classifier has the form of a kernel SVM, with
        $k(x, z) = (x \cdot z + {offset})^2$, the bias $b = {b}$ and these multipliers.
        {shown}What score does it give the point $x = {tex(new)}$?""",
        answer=dot(signed, values) + b,
        wrong=[
            (
                dot(signed, products) + b,
                r"""That uses $x_i \cdot x$. Each inner product must be replaced by the
                kernel.""",
            ),
            (dot(alpha, values) + b, "Each term is multiplied by its label $y_i$ too."),
            (dot(signed, values), "Add the bias."),
        ],
        solution=rf"""The score is $\sum_i \alpha_i y_i k(x_i, x) + b$. The inner
        products $x_i \cdot x$ are {listed(products)}, so the values of the kernel are
        {listed(values)}. Multiply each by its $\alpha_i y_i$ and add $b$:
        ${worked_dot(signed, values, b)}$.""",
        given={"X": X, "y": y, "alpha": alpha, "b": b, "offset": offset, "new": new},
    )


@question(lecture=7, minutes=4)
def two_points_in_feature_space(draw: Draw) -> Number:
    X, offset = [nonzero_point(draw, 2) for _ in range(2)], draw.integer(1, 3)
    x, z = X
    first, cross, second = (
        (dot(p, q) + offset) ** 2 for p, q in [(x, x), (x, z), (z, z)]
    )
    square = first - 2 * cross + second
    draw.require(cross and 0 < square <= 100)
    alpha = Fraction(2, square)
    return Number(
        rf"""A hard-margin SVM with the kernel $k(x, z) = (x \cdot z + {offset})^2$ is
        trained on two points: ${tex(x)}$ of class $+1$ and ${tex(z)}$ of class $-1$.
        Their multipliers have a common value $\alpha$. What is it?""",
        answer=alpha,
        wrong=[
            (
                Fraction(2, dot(minus(x, z), minus(x, z))),
                """That is the answer for the linear kernel. Use $k$ for every inner
                product.""",
            ),
            (
                Fraction(2, first + 2 * cross + second),
                """The term in $K_{12}$ carries the product of the labels, which is
                $-1$.""",
            ),
            (
                alpha / 2,
                r"The linear term of the dual is $\alpha_1 + \alpha_2 = 2\alpha$.",
            ),
        ],
        solution=rf"""The Gram matrix has $K_{{11}} = {first}$, $K_{{12}} = {cross}$ and
        $K_{{22}} = {second}$. The dual objective is
        $2\alpha - \tfrac12 \alpha^2 (K_{{11}} - 2 K_{{12}} + K_{{22}})$, and the
        bracket is ${first} - {2 * cross} + {second} = {square}$. The derivative
        $2 - {square} \alpha$ vanishes at $\alpha = {tex(alpha)}$.""",
        given={"X": X, "offset": offset},
    )


@question(lecture=7, minutes=3)
def weight_of_a_monomial(draw: Draw) -> Number:
    i, j = sorted(draw.sample(range(1, 6), 2))
    degree, *powers = draw.choice([(3, 1, 1), (4, 1, 1), (4, 2, 1), (4, 1, 2)])
    offset, rest = draw.integer(2, 9), degree - sum(powers)
    ways = factorial(degree) // prod(map(factorial, [*powers, rest]))
    constant = offset**rest
    draw.require(ways * constant <= 300)
    x, z = (
        " ".join(
            f"{v}_{n}" + "^2" * (a == 2) for n, a in zip((i, j), powers, strict=True)
        )
        for v in "xz"
    )
    divisor = r"\, ".join(f"{a}!" for a in [*powers, rest])
    return Number(
        rf"""On $\mathbb{{R}}^5$, the kernel $(x \cdot z + {offset})^{degree}$ has a
        feature map with one coordinate for each monomial. One coordinate is
        $\sqrt{{c}}\, {x}$. What is $c$?""",
        answer=ways * constant,
        wrong=[
            (ways, "The brackets that supply no coordinate each supply the offset."),
            (
                constant,
                "That term arises in several ways when the power is multiplied out.",
            ),
            (
                (ways * constant) ** 2,
                r"""The coefficient in the kernel is $c$ itself: $\phi(x)$ and $\phi(z)$
                each bring $\sqrt{c}$.""",
            ),
        ],
        solution=rf"""In $\phi(x) \cdot \phi(z)$ this coordinate gives $c\, {x}\, {z}$,
        so $c$ is the coefficient of that term in the kernel. Of the {degree} brackets,
        the term takes $x_{i} z_{i}$ from {powers[0]}, $x_{j} z_{j}$ from {powers[1]},
        and the offset from {rest}. There are ${degree}!/({divisor}) = {ways}$ ways to
        choose them, so $c = {ways} \cdot {constant} = {ways * constant}$.""",
        given={
            "degree": degree,
            "offset": offset,
            "powers": {i: powers[0], j: powers[1]},
        },
    )


@question(lecture=7, minutes=2)
def possible_gram_matrix(draw: Draw) -> Choice:
    def entries(definite: bool) -> tuple[int, int, int]:
        a, m, c = draw.integer(1, 9), draw.integer(2, 6), draw.integer(1, 9)
        draw.require(a * c != m * m and (a * c > m * m) == definite)
        return a, m, c

    (a, m, c), turn = entries(True), sign(draw)
    valid = ((a, turn * m), (turn * m, c))
    p, q, r = entries(False)
    s, t, u = entries(True)
    e, f, g = entries(False)
    lower = draw.choice(n for n in range(1, t))
    return Choice(
        "Which could be the Gram matrix of a valid kernel on two points?",
        right=valid,
        wrong=[
            (
                ((p, q), (q, r)),
                f"""Positive entries are not enough. The determinant is
                ${p * r - q * q}$, so one eigenvalue is negative.""",
            ),
            (
                ((s, -t), (-lower, u)),
                """An inner product is symmetric, so a Gram matrix has
                $K_{12} = K_{21}$.""",
            ),
            (
                ((e, -f), (-f, g)),
                f"""A positive diagonal is not enough. By Cauchy–Schwarz $K_{{12}}^2$ is
                at most $K_{{11}} K_{{22}}$, but ${f * f} > {e * g}$.""",
            ),
        ],
        solution=f"""A Gram matrix is symmetric and positive semidefinite, and any such
        matrix is one. The matrix ${tex(valid)}$ is symmetric, with the trace {a + c}
        and the determinant {a * c - m * m}, so both eigenvalues are positive. An entry
        off the diagonal may have either sign.""",
    )


@question(lecture=7, minutes=1)
def boundaries_without_an_offset() -> Choice:
    return Choice(
        r"""An SVM in the plane has the kernel $(x \cdot z)^2$, and a bias. Which
        boundary is out of its reach?""",
        right="a circle centred at the point $(3, 0)$",
        wrong=[
            (
                "a circle centred at the origin",
                "The score $x_1^2 + x_2^2 - 1$ has one. Its constant is the bias.",
            ),
            (
                "the pair of coordinate axes",
                "The score $x_1 x_2$ is zero on just those two lines.",
            ),
            (
                r"the two lines $x_1 = \pm 3$",
                "The score $x_1^2 - 9$ is zero on just those two lines.",
            ),
        ],
        solution="""The features are the monomials of degree exactly 2, so
        $f(-x) = f(x)$ and every boundary is symmetric about the origin. A circle round
        another point needs a term of degree 1, which a positive offset would
        supply.""",
    )


@question(lecture=7, minutes=1)
def combining_two_kernels() -> Choice:
    return Choice(
        "Let $k_1$ and $k_2$ be valid kernels. Which of these can fail to be one?",
        right="$k_1 - k_2$",
        wrong=[
            (
                "$k_1 + 3$",
                r"""A positive constant is a kernel, here with the one feature $\sqrt3$,
                and sums of kernels are kernels.""",
            ),
            (
                r"$k_1 k_2$",
                """A product is a kernel. Its features are the products of a feature of
                each.""",
            ),
            (
                "$k_1(-x, -z)$",
                r"""Changing the inputs first does no harm. If $k_1$ has the feature map
                $\phi(x)$, this has $\phi(-x)$.""",
            ),
        ],
        solution="""Sums, products and positive multiples of kernels are kernels, but
        differences need not be. With $k_2 = 2 k_1$ the difference is $-k_1$, which
        would give a feature vector a negative squared length.""",
    )
