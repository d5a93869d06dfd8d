"""Questions on convexity, conjugates and weak duality."""

from svmlib.course.quiz import Choice, Draw, Number, linear, question, table, tex
from svmlib.course.quiz.bank._pencil import added, listed, sign


def _quadratic(draw: Draw, squares: int, cross: int, saddle: bool) -> tuple[int, ...]:
    """Return the coefficients of x1², x1 x2 and x2², with the signs asked for."""
    a, c = draw.integer(2, 8), draw.integer(2, 7)
    side = 1 if saddle else -1
    sizes = [m for m in range(3, 16) if side * (m * m - 4 * a * c) > 0]
    draw.require(sizes)
    return (
        squares * a,
        cross * draw.choice(sizes[:4] if saddle else sizes[-4:]),
        squares * c,
    )


@question(lecture=4, minutes=3)
def which_quadratic_is_convex(draw: Draw) -> Choice:
    terms = [
        _quadratic(draw, 1, sign(draw), saddle=False),
        _quadratic(draw, 1, 1, saddle=True),
        _quadratic(draw, 1, -1, saddle=True),
        _quadratic(draw, -1, sign(draw), saddle=False),
    ]
    # Or the convex one could be picked out by its small cross term.
    draw.require(abs(terms[0][1]) >= min(abs(term[1]) for term in terms[1:3]))
    monomials = ["x_1^2", "x_1 x_2", "x_2^2"]
    options = [f"${linear(term, symbols=monomials)}$" for term in terms]
    hessians = [tex([[2 * a, m], [m, 2 * c]]) for a, m, c in terms]
    determinants = [4 * a * c - m * m for a, m, c in terms]
    return Choice(
        "Which of these functions of $(x_1, x_2)$ is convex?",
        right=options[0],
        wrong=[
            (
                options[1],
                f"""Positive coefficients are not enough. The Hessian ${hessians[1]}$
                has the determinant ${determinants[1]}$, so one eigenvalue is
                negative.""",
            ),
            (
                options[2],
                f"""It is convex along each axis, but not along every line. The Hessian
                ${hessians[2]}$ has the determinant ${determinants[2]}$: a saddle.""",
            ),
            (
                options[3],
                f"""The Hessian ${hessians[3]}$ has a positive determinant, but because
                both eigenvalues are negative. The function is concave.""",
            ),
        ],
        solution=f"""A quadratic is convex when its Hessian has no negative eigenvalue.
        The Hessian of {options[0]} is ${hessians[0]}$. The product of its eigenvalues
        is its determinant, {determinants[0]}, and their sum is its trace,
        {2 * (terms[0][0] + terms[0][2])}. So both are positive.""",
        given={"quadratics": dict(zip(options, terms, strict=True))},
    )


@question(lecture=4, minutes=3)
def conjugate_of_a_parabola(draw: Draw) -> Number:
    a, slope, constant = draw.integer(1, 3), draw.nonzero(-5, 5), draw.nonzero(-5, 5)
    x = draw.nonzero(-3, 3)
    s = 2 * a * x + slope
    draw.require(0 < abs(s) <= 12)
    height = a * x * x + slope * x + constant
    value = s * x - height
    excess = (-a, s - slope)
    return Number(
        f"""Let $F(x) = {linear((a, slope), constant, ["x^2", "x"])}$. What is the value
        $F^*({s})$ of its Legendre–Fenchel conjugate?""",
        answer=value,
        wrong=[
            (
                -value,
                f"""That is the intercept of the tangent of slope ${s}$. The conjugate
                is minus the intercept.""",
            ),
            (
                x,
                """That is the position $x$ at which the supremum is reached, not its
                value.""",
            ),
            (
                height,
                """That is the height of $F$ where the tangent touches. Subtract it from
                $sx$.""",
            ),
        ],
        solution=rf"""By definition $F^*(s) = \sup_x (sx - F(x))$. Here we maximise
        ${linear(excess, -constant, ["x^2", "x"])}$. It is concave, and its derivative
        ${linear([-2 * a], s - slope, ["x"])}$ vanishes at $x = {x}$. There its value is
        ${added([-a * x * x, (s - slope) * x, -constant])} = {value}$.""",
        given={"coefficients": (a, slope, constant), "s": s},
    )


@question(lecture=4, minutes=3)
def value_of_a_dual_function(draw: Draw) -> Number:
    a, centre = draw.integer(1, 3), draw.nonzero(-6, 6)
    distance, step = draw.sample(range(1, 6), 2)
    limit, alpha, x = centre + distance, 2 * a * step, centre + step
    draw.require(limit and alpha <= 12)
    square = linear([a], symbols=[f"({linear([1], -centre, ['x'])})^2"])
    constraint = linear([1], -limit, ["x"])
    height, fine = a * step**2, alpha * (limit - x)
    return Number(
        rf"""We minimise $F(x) = {square}$ subject to $c(x) = {constraint} \ge 0$. The
        Lagrangian is $L = F - \alpha c$. What is the value of the dual function $W$ at
        $\alpha = {alpha}$?""",
        answer=height + fine,
        wrong=[
            (
                a * distance**2,
                r"""That is the primal minimum. The dual function minimises $L$ over all
                $x$, feasible or not, and this $\alpha$ is not the best.""",
            ),
            (
                height,
                r"That is $F$ at the minimiser of $L$. Include the term $-\alpha c$.",
            ),
            (
                alpha * distance,
                r"""That is $L$ at the minimiser of $F$. The term $-\alpha c$ moves the
                minimiser.""",
            ),
        ],
        solution=rf"""$W(\alpha)$ is the least value of $L$ over all $x$. Here
        $L = {square} - {alpha} ({constraint})$, whose derivative
        ${linear([2 * a], -2 * a * centre - alpha, ["x"])}$ vanishes at $x = {x}$. So
        $W({alpha}) = {added([height, fine])} = {height + fine}$. This is a lower bound
        on the primal minimum, $F({limit}) = {a * distance**2}$.""",
        given={"a": a, "centre": centre, "limit": limit, "alpha": alpha},
    )


@question(lecture=4, minutes=2)
def duality_gap_of_a_table(draw: Draw) -> Number:
    entries = draw.sample(range(1, 13), 9)
    L = [entries[:3], entries[3:6], entries[6:]]
    columns = list(zip(*L, strict=True))
    greatest, least = [max(row) for row in L], [min(column) for column in columns]
    primal, dual = min(greatest), max(least)
    draw.require(primal > dual)
    header = ["", *(rf"$\alpha = {j}$" for j in (1, 2, 3))]
    rows = [[f"$x = {i}$", *row] for i, row in enumerate(L, 1)]
    return Number(
        rf"""The table gives $L(x, \alpha)$ for three values of each variable.
        {table(header, rows)}The primal value is $p^\star = \min_x \max_\alpha L$, and
        the dual value is $d^\star = \max_\alpha \min_x L$. What is
        $p^\star - d^\star$?""",
        answer=primal - dual,
        wrong=[
            (0, "A minimum and a maximum cannot in general be swapped."),
            (
                dual - primal,
                r"""Work from the inside: $\min_x \max_\alpha$ takes the maximum first.
                By weak duality the gap is never negative.""",
            ),
            (
                min(map(max, columns)) - max(map(min, L)),
                r"That swaps the roles. The maximum is over $\alpha$, along a row.",
            ),
        ],
        solution=rf"""The maxima of the rows are {listed(greatest)}, and the least of
        these is $p^\star = {primal}$. The minima of the columns are {listed(least)},
        and the greatest of these is $d^\star = {dual}$. The gap is
        ${primal} - {dual} = {primal - dual}$.""",
        given={"L": L},
    )


@question(lecture=4, minutes=1)
def what_convexity_promises() -> Choice:
    return Choice(
        "Which is true of every convex function on the real line?",
        right="Each local minimum is a global one.",
        wrong=[
            (
                "It has at least one minimiser.",
                """The function $e^x$ is convex, and falls towards 0 without reaching
                it.""",
            ),
            (
                "It has at most one minimiser.",
                r"""That needs strict convexity. The hinge $\max(0, 1 - x)$ is least at
                every $x \ge 1$.""",
            ),
            (
                "It is smooth at each minimum.",
                """A convex function may have corners, and $|x|$ is least at one.""",
            ),
        ],
        solution="""Suppose that some $z$ were lower than a local minimum $x$. The chord
        from $x$ to $z$ would slope down, and the graph lies under the chord. So there
        would be lower points as near to $x$ as we please, a contradiction.""",
    )


@question(lecture=4, minutes=1)
def what_two_values_prove() -> Choice:
    return Choice(
        r"""A minimisation problem has a feasible point with the objective 7. Its dual
        function has the value 4 at some $\alpha \ge 0$. What follows?""",
        right="The minimum is 4 or more.",
        wrong=[
            (
                "The minimum is less than 7.",
                """The point may be optimal already. The difference of 3 could come from
                a poor multiplier.""",
            ),
            (
                "Strong duality fails.",
                """Strong duality compares the *best* values of the two problems.
                Nothing says that this point or this multiplier is the best.""",
            ),
            (
                "Nothing, unless the problem is convex.",
                """The dual function gives lower bounds in any problem. Convexity
                matters only for whether the best of them is exact.""",
            ),
        ],
        solution=r"""At a feasible $x$ and any $\alpha \ge 0$ we have
        $W(\alpha) \le L(x, \alpha) \le F(x)$. This is weak duality, and needs no
        convexity. So the minimum lies from 4 to 7, ends included.""",
    )
