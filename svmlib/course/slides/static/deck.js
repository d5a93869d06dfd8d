// Typeset the formulas, fit each slide to its sheet, and hand the deck to reveal.js.

const LEAST_TYPE = 26; // px; a slide that needs smaller scrolls instead.
const LEAST_TYPE_WITH_OPTIONS = 28; // Below it, a question's reason replaces its options.
const WIDEST_PICTURE = 0.72; // Of a row that it shares with words.

const all = (selector, root = document) => [...root.querySelectorAll(selector)];

window.MathJax = {
  chtml: { matchFontHeight: false, scale: 1.05 },
  options: { enableMenu: false },
  startup: { typeset: false, pageReady: () => MathJax.startup.defaultPageReady().then(start) },
};

const loaded = new Promise((resolve) => addEventListener("load", resolve));

async function start() {
  // The notes window has none of MathJax's styles, so it gets MathML.
  for (const formula of all("aside.notes .math")) {
    const tex = formula.textContent;
    const display = tex.startsWith("\\[");
    formula.outerHTML = await MathJax.tex2mmlPromise(tex.slice(2, -2), { display });
  }
  await MathJax.typesetPromise(all(".math"));
  all("[data-row-clicks]").forEach(holdRowsBack);
  await loaded;
  document.body.getBoundingClientRect(); // Fonts are fetched only once they are laid out.
  await document.fonts.ready;
  all(".sheet:has(.body)").forEach(fit);

  await Reveal.initialize({
    width: 1280,
    height: 720,
    margin: 0,
    minScale: 0.1,
    maxScale: 10,
    center: false,
    hash: true,
    hashOneBasedIndex: true,
    navigationMode: "linear",
    transition: "none",
    controls: false,
    scrollActivationWidth: null,
    defaultTiming: document.querySelector(".timing") ? 0 : null,
    plugins: [RevealNotes],
  });
  // Or the keys would go on reaching a live figure that is no longer in view.
  Reveal.on("slidechanged", () => document.activeElement.blur());
  document.body.classList.add("ready");
}

function holdRowsBack(formula) {
  const rows = formula.querySelector("mjx-itable")?.children ?? [];
  formula.dataset.rowClicks.split(" ").forEach((click, index) => {
    rows[index + 1]?.classList.add("fragment");
    rows[index + 1]?.setAttribute("data-fragment-index", click);
  });
}

function fit(sheet) {
  const body = sheet.querySelector(".body");
  const spills = () =>
    body.scrollHeight > body.clientHeight + 1 || body.scrollWidth > body.clientWidth + 1;
  const largest = parseFloat(getComputedStyle(body).fontSize);
  function fitsDownTo(least) {
    for (let size = largest; size >= least; size--) {
      body.style.fontSize = `${size}px`;
      all(".row", body).forEach(shareWidth);
      all(".poll-options", body).forEach(lineUp);
      if (!spills()) return true;
    }
    return false;
  }
  if (body.querySelector(".poll")) {
    if (fitsDownTo(LEAST_TYPE_WITH_OPTIONS)) return;
    sheet.classList.add("crowded");
  }
  sheet.classList.toggle("overfull", !fitsDownTo(LEAST_TYPE));
}

// Options share one line, or have a line each.
function lineUp(options) {
  options.classList.remove("listed");
  const [first, last] = [options.firstElementChild, options.lastElementChild];
  options.classList.toggle("listed", first?.offsetTop !== last?.offsetTop);
}

// A picture's column gets the width at which the picture fills the row's height.
function shareWidth(row) {
  const columns = all(":scope > .column:has(.images)", row);
  if (row.children.length === 1) return;
  for (const column of columns) {
    const images = column.querySelector(".images");
    const aspect = all("img", images).reduce((sum, x) => sum + x.naturalWidth / x.naturalHeight, 0);
    const width = Math.min(aspect * images.clientHeight, WIDEST_PICTURE * row.clientWidth);
    column.style.flex = columns.length === row.children.length ? aspect : `0 1 ${width}px`;
  }
}

// reveal.js follows a link without leaving a mark in the history, so Back would leave the deck.
addEventListener(
  "click",
  (event) => {
    const link = event.target.closest?.(".slides a[href^='#/']");
    if (!link || Reveal.isOverview()) return;
    event.preventDefault();
    event.stopPropagation();
    history.replaceState(null, "", `#${Reveal.getSlidePath()}`);
    location.hash = link.hash;
  },
  { capture: true },
);
