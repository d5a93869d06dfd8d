// Fit every formula to the width of its paragraph, which MathJax 3 cannot do.
// One that is too wide is broken into lines; what cannot be broken is set smaller.
(() => {
  const UNNOTICED = 0.9; // A display may shrink this far before it is broken.
  const widthOf = (element) => element.getBoundingClientRect().width;
  const isOperator = (atom, space) => atom.matches(`mjx-mo[space="${space}"]`);
  const isComma = (atom) => atom.matches("mjx-mo:has(.mjx-c2C, .mjx-c3B)");
  const isWideGap = (atom) => atom.matches(":has(> mjx-mspace)") && widthOf(atom) > 12;

  // Where a line may end, best first: at a \quad, a relation, an operator or a comma.
  // In print a display breaks before a sign, and running text after it.
  const BREAKS = [
    (before) => isWideGap(before),
    (before, after, sign) => isOperator(sign, 4),
    (before, after, sign) => isOperator(sign, 3) || isComma(before),
  ];

  // Group the atoms into runs that fit in `room`, by the best breaks that will do.
  function runsOf(atoms, room, display, [mayBreak, ...worse] = BREAKS) {
    const [first, last] = [atoms[0], atoms.at(-1)].map((a) => a.getBoundingClientRect());
    const space = parseFloat(getComputedStyle(atoms[0]).marginLeft);
    if (!mayBreak || space + last.right - first.left <= room) return [atoms];
    const runs = [[atoms[0]]];
    atoms.slice(1).forEach((after, i) => {
      if (mayBreak(atoms[i], after, display ? after : atoms[i])) runs.push([]);
      runs.at(-1).push(after);
    });
    return runs.flatMap((run) => runsOf(run, room, display, worse));
  }

  function breakUp(math, room, display) {
    const runs = runsOf([...math.children], room, display);
    if (runs.length === 1) return;
    for (const atoms of runs) {
      math.appendChild(document.createElement("mjx-run")).append(...atoms);
    }
    math.parentElement.classList.add("broken");
  }

  function restore(math) {
    math.style.removeProperty("--fit");
    math.parentElement.classList.remove("broken");
    for (const run of math.querySelectorAll(":scope > mjx-run")) {
      run.replaceWith(...run.children);
    }
  }

  // Glyphs are rounded to whole pixels at some sizes, so measure again.
  function shrink(element, room, measure) {
    let scale = 1;
    for (let round = 0; round < 5 && measure() > room; round++) {
      scale *= (room - 1) / measure();
      element.style.setProperty("--fit", scale);
    }
  }

  function roomIn(block) {
    const { paddingLeft, paddingRight } = getComputedStyle(block);
    return block.clientWidth - parseFloat(paddingLeft) - parseFloat(paddingRight);
  }

  // The room for the formula itself, without the punctuation that is tied to it.
  function roomFor(math, room) {
    const tied = math.closest(".tied");
    return tied ? room - (widthOf(tied) - widthOf(math)) - 1 : room;
  }

  function fitFormula(math, room) {
    const display = math.parentElement.hasAttribute("display");
    if (!display || widthOf(math) * UNNOTICED > room) breakUp(math, room, display);
    const lines = math.parentElement.matches(".broken") ? [...math.children] : [math];
    shrink(math, room, () => Math.max(...lines.map(widthOf)));
  }

  // A table is as wide as its cells ask, so its formulas give way together.
  function fitTable(table, formulas, room) {
    const share = room / table.rows[0].cells.length;
    formulas.forEach((math) => breakUp(math, 0.8 * share, false));
    shrink(table, room + 0.5, () => widthOf(table));
  }

  function blockOf(math) {
    let block = math.closest("table")?.parentElement ?? math.closest(".math");
    while (getComputedStyle(block).display === "inline") block = block.parentElement;
    return block;
  }

  // All is undone, then measured, then changed: each switch costs a layout of the page.
  function fit(blocks) {
    for (const [, formulas] of blocks) {
      formulas.forEach(restore);
      formulas[0].closest("table")?.style.removeProperty("--fit");
    }
    const changes = blocks.flatMap(([block, formulas]) => {
      const [room, table] = [roomIn(block), formulas[0].closest("table")];
      if (table) return widthOf(table) > room + 0.5 ? [() => fitTable(table, formulas, room)] : [];
      return formulas
        .map((math) => [math, roomFor(math, room)])
        .filter(([math, space]) => widthOf(math) > space)
        .map(([math, space]) => () => fitFormula(math, space));
    });
    changes.forEach((change) => change());
  }

  // A block also gets a new width when it is unfolded, and when the phone is turned.
  function watch(root) {
    const formulas = new Map();
    for (const math of root.querySelectorAll("article .math mjx-math:has(*)")) {
      const block = blockOf(math);
      formulas.set(block, [...(formulas.get(block) ?? []), math]);
    }
    const widths = new Map();
    function refit() {
      const changed = [...formulas].filter(
        ([block]) => block.clientWidth && block.clientWidth !== widths.get(block),
      );
      changed.forEach(([block]) => widths.set(block, block.clientWidth));
      fit(changed);
    }
    // In the next frame, since a change of height within the observer is an error.
    const observer = new ResizeObserver(() => requestAnimationFrame(refit));
    formulas.forEach((_, block) => observer.observe(block));
    refit();
  }

  const loaded = new Promise((resolve) => addEventListener("load", resolve));
  window.formulasFitted = loaded.then(async () => {
    await window.MathJax?.startup?.promise;
    await document.fonts.ready;
    watch(document);
  });
  window.fitFormulas = watch; // For those that are added later.
})();
