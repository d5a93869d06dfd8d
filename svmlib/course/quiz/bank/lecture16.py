"""Questions on feature spaces."""

from collections import Counter
from fractions import Fraction
from itertools import pairwise

from svmlib.course.quiz import Choice, Draw, Number, linear, question, tex


def _gram_matrix(draw: Draw) -> tuple[int, int, int]:
    """Return the first row and the last entry of a positive definite 2 by 2 matrix."""
    first, between, last = draw.integer(2, 6), draw.integer(1, 4), draw.integer(2, 6)
    draw.require(between**2 < first * last)
    return first, between, last


def _string(draw: Draw, length: int) -> str:
    return "".join(draw.choice("ACG") for _ in range(length))


def _words(string: str) -> list[str]:
    return [first + second for first, second in pairwise(string)]


def _matches(x: str, z: str) -> tuple[int, int]:
    """Count the letters, and the words of two, that stand at the same position."""
    letters = sum(u == v for u, v in zip(x, z, strict=True))
    return letters, sum(u == v for u, v in zip(_words(x), _words(z), strict=True))


@question(lecture=16, minutes=2)
def norm_of_a_kernel_sum(draw: Draw) -> Number:
    first, between, last = _gram_matrix(draw)
    K = [[first, between], [between, last]]
    a, c = draw.integer(2, 4), draw.integer(2, 4)
    squares, cross = a * a * first + c * c * last, a * c * between
    return Number(
        rf"""Two points have the Gram matrix

        $$K = {tex(K)}.$$

        In the kernel's RKHS, let $w = {a}\,k(x_1, \cdot) - {c}\,k(x_2, \cdot)$. What is
        $\|w\|^2$?""",
        answer=squares - 2 * cross,
        wrong=[
            (a * a + c * c, r"That is $\beta^\top\beta$. The norm needs $K$ as well."),
            (squares, "That leaves out the cross terms, which are not 0."),
            (squares - cross, "There are two cross terms, $K_{12}$ and $K_{21}$."),
        ],
        solution=rf"""With $\beta = ({a}, {-c})$, the squared norm is
        $\beta^\top K\beta$. Its diagonal terms are ${a * a} \cdot {first}$ and
        ${c * c} \cdot {last}$, and each of the two others is ${-cross}$. They add up to
        ${squares - 2 * cross}$.""",
        given={"K": K, "beta": (a, -c)},
    )


@question(lecture=16, minutes=1)
def what_the_representer_theorem_promises() -> Choice:
    return Choice(
        r"""We minimise $\|w\|^2$ plus some loss of the training scores, over an RKHS.
        What does the representer theorem say of a minimiser?""",
        right=r"It is a combination of the $k(x_i, \cdot)$.",
        wrong=[
            (
                r"It uses only a few of the $k(x_i, \cdot)$.",
                """Sparsity comes from a loss with a flat part, such as the hinge. With
                a squared loss practically every point has a term.""",
            ),
            (
                "It is the only one.",
                """That needs more, such as a convex loss. The theorem holds even for
                losses with many minimisers.""",
            ),
            (
                "Nothing, unless the loss is a convex function.",
                """The proof uses only that the loss depends on the training scores.
                Convexity helps us to *find* the minimiser.""",
            ),
        ],
        solution=r"""The part of $w$ at right angles to the $k(x_i, \cdot)$ changes no
        training score, and adds to the norm. So a minimiser has no such part, whatever
        the loss.""",
    )


@question(lecture=16, minutes=4)
def ridge_on_two_points(draw: Draw) -> Number:
    first, between, last = _gram_matrix(draw)
    K, y = [[first, between], [between, last]], draw.sample(range(1, 7), 2)
    determinant = (first + 1) * (last + 1) - between**2
    beta = Fraction((last + 1) * y[0] - between * y[1], determinant)
    draw.require(1 < beta.denominator <= 13)
    rows = (first + 1, between), (between, last + 1)
    upper, lower = (linear(row, symbols=[r"\beta_1", r"\beta_2"]) for row in rows)
    return Number(
        rf"""Kernel ridge regression with no bias minimises
        $\tfrac12\|w\|^2 + \tfrac12\sum_i (y_i - w(x_i))^2$. Two points have

        $$K = {tex(K)}, \quad y = {tex(y)}.$$

        What is the fitted value $w(x_1)$?""",
        answer=y[0] - beta,
        wrong=[
            (y[0], r"That solves $K\beta = y$, and forgets the regulariser."),
            (beta, r"That is $\beta_1$, which here is the residual $y_1 - w(x_1)$."),
        ],
        solution=rf"""Here $C = 1$, so $(K + I)\beta = y$. The equations are
        ${upper} = {y[0]}$ and ${lower} = {y[1]}$, which give
        $\beta_1 = {tex(beta)}$. Each coefficient is $C$ times its residual, so
        $w(x_1) = y_1 - \beta_1 = {tex(y[0] - beta)}$.""",
        given={"K": K, "y": y},
    )


@question(lecture=16, minutes=2)
def spectrum_of_two_strings(draw: Draw) -> Number:
    x, z = _string(draw, 8), _string(draw, 8)  # Shorter ones nearly all give 3 or 4.
    in_x, in_z = Counter(_words(x)), Counter(_words(z))
    shared = sorted(in_x & in_z)
    value = sum(in_x[word] * in_z[word] for word in shared)
    draw.require(len(shared) in (2, 3) and x != z)
    products = " + ".join(rf"{in_x[word]} \cdot {in_z[word]}" for word in shared)
    return Number(
        f"""What is the spectrum kernel of {x} and {z}, for words of length 2? Words
        may overlap, and the kernel is not normalised.""",
        answer=value,
        wrong=[
            (len(shared), "That counts each shared word once. Multiply its counts."),
            (_matches(x, z)[1], "The spectrum ignores where a word stands."),
            (
                sum(in_x[word] + in_z[word] for word in shared),
                "An inner product multiplies the two counts; it does not add them.",
            ),
        ],
        solution=f"""The first string has {", ".join(_words(x))}, and the second
        {", ".join(_words(z))}. They share {", ".join(shared)}. Multiplying the counts
        gives ${products} = {value}$.""",
        given={"x": x, "z": z},
    )


@question(lecture=16, minutes=2)
def weighted_degree_of_two_strings(draw: Draw) -> Number:
    x = _string(draw, 8)
    z = "".join(draw.choice(letter + "ACG") for letter in x)  # About half agree.
    letters, words = _matches(x, z)
    draw.require(3 <= letters <= 6 and words > 0)
    value = Fraction(2 * letters + words, 3)
    return Number(
        f"""The weighted-degree kernel of degree 2 gives words of length 1 the weight
        $2/3$, and words of length 2 the weight $1/3$. It is not normalised. What is its
        value for {x} and {z}?""",
        answer=value,
        wrong=[
            (letters + words, "Those are the right counts, without their weights."),
            (Fraction(letters + 2 * words, 3), "The *shorter* words weigh more."),
            (Fraction(2 * letters, 3), "The words of length 2 count as well."),
        ],
        solution=rf"""Write one string under the other. The same letter stands at
        {letters} positions, and the same word of length 2 starts at {words}. So the
        value is $\tfrac23 \cdot {letters} + \tfrac13 \cdot {words} = {tex(value)}$.""",
        given={"x": x, "z": z},
    )


@question(lecture=16, minutes=2)
def kernel_through_one_landmark(draw: Draw) -> Number:
    own, to_x, to_z = draw.integer(2, 12), draw.integer(2, 9), draw.integer(2, 9)
    value = Fraction(to_x * to_z, own)
    draw.require(value.denominator > 1)
    return Number(
        f"""Nyström features are made from the single landmark $u$. The kernel has
        $k(u, u) = {own}$, $k(u, x) = {to_x}$ and $k(u, z) = {to_z}$. What value do the
        features give in place of $k(x, z)$?""",
        answer=value,
        wrong=[
            (to_x * to_z, r"That would be right if $\phi(u)$ had length 1."),
            (
                value / own,
                r"Each feature is divided by $\sqrt{k(u, u)}$, not by $k(u, u)$.",
            ),
        ],
        solution=rf"""The one feature is the coordinate along the unit vector
        $\phi(u)/\sqrt{{{own}}}$. It is ${to_x}/\sqrt{{{own}}}$ for $x$ and
        ${to_z}/\sqrt{{{own}}}$ for $z$, and their product is ${tex(value)}$.""",
        given={"own": own, "to_x": to_x, "to_z": to_z},
    )


@question(lecture=16, minutes=1)
def spread_of_the_frequencies() -> Choice:
    return Choice(
        r"""Random Fourier features $\cos(\omega \cdot x + \theta)$ approximate a
        Gaussian kernel of width $\sigma$. We halve $\sigma$. What must happen to the
        standard deviation of each coordinate of $\omega$?""",
        right="It must be doubled.",
        wrong=[
            (
                "It must be halved.",
                "Slower waves make a *wider* bump. Frequency and width are reciprocal.",
            ),
            (
                "It must be multiplied by four.",
                r"That is what happens to the variance $1/\sigma^2$, and to $\gamma$.",
            ),
            (
                "Nothing: we need only draw more waves.",
                """More waves reduce the noise. Their distribution alone decides which
                kernel they average to.""",
            ),
        ],
        solution=r"""The coordinates of $\omega$ have the standard deviation $1/\sigma$.
        A bump half as wide is made of waves that are twice as fast.""",
    )


@question(lecture=16, minutes=1)
def features_for_a_million_strings() -> Choice:
    return Choice(
        """We have a million strings and a valid kernel on them, but can only compute
        its values. Which method gives 500 features for a linear SVM?""",
        right="Nyström features only",
        wrong=[
            (
                "Random Fourier features only",
                """They need points with coordinates, and a kernel that depends only on
                $x - z$. Strings cannot be subtracted.""",
            ),
            (
                "Either of the two",
                """Validity is not enough for Fourier features. The kernel must depend
                only on a difference $x - z$.""",
            ),
            (
                "Neither, since strings are not vectors",
                """Nyström features never look at a point itself, only at its kernel
                values with the landmarks.""",
            ),
        ],
        solution="""Nyström features need only the kernel values with 500 landmarks.
        Fourier features need a kernel that depends on $x - z$, and strings cannot be
        subtracted.""",
    )
