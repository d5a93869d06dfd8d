// Read a number as people type it, and mark it. An entry is wrong only if it has one
// meaning, and that is not the answer.
window.markNumber = (() => {
  const DIGITS = String.raw`(?:\d[\d.,]*|[.,]\d+)(?:e[+-]?\d+)?`;
  const SIGNED = /^([+-]?)(.*)$/;
  const MIXED = /^([+-]?)(\d+) (\d+) ?\/ ?(\d+)$/;
  const PRODUCT = new RegExp(String.raw`^(${DIGITS})?(?:\*?√(?:(${DIGITS})|\((.+)\)))?$`);
  const THOUSANDS = /^[1-9]\d{0,2}([.,])\d{3}(?:\1\d{3})*$/;

  const tidy = (entry) =>
    entry
      .replace(/[¼-¾⅐-⅞]/g, " $&") // Or 1½ would become 11/2.
      .replace(/[²³¹⁰-⁹]/g, "^$&") // And 2² would become 22.
      .normalize("NFKC")
      .toLowerCase()
      .replace(/\p{Cf}/gu, "")
      .replace(/[−\p{Pd}]/gu, "-")
      .replace(/[⁄∕÷]/g, "/")
      .replace(/×/g, "*")
      .replace(/sqrt/g, "√")
      .replace(/\s+/g, " ")
      .replace(/^ ?(?:\p{L}\S*? ?)?[=≈]/u, "")
      .trim()
      .replace(/^([+-]) /, "$1");

  // Each function below returns every value that its text can have: none, one or two.
  const pairs = (left, right, join) => left.flatMap((a) => right.map((b) => join(a, b)));

  function decimal(text) {
    const values = [Number(text.replace(",", "."))];
    // The course writes a decimal point, so only a comma can be either.
    if (THOUSANDS.test(text) && text.includes(",")) values.push(Number(text.replaceAll(",", "")));
    if (/^[1-9]\d{0,2}(,\d{3})+\.\d+$/.test(text)) values.push(Number(text.replaceAll(",", "")));
    return values.filter(Number.isFinite);
  }

  function product(text) {
    const [, sign, rest] = SIGNED.exec(text);
    const [found, factor, root, bracketed] = PRODUCT.exec(rest) ?? [];
    const roots = bracketed ? quotient(bracketed) : root ? decimal(root) : [1];
    const values = found
      ? pairs(factor ? decimal(factor) : [1], roots, (a, b) => a * Math.sqrt(b))
      : /^\(.+\)$/.test(rest) ? quotient(rest.slice(1, -1)) : [];
    return values.map((value) => (sign === "-" ? -value : value));
  }

  function quotient(text) {
    const [above, below, ...more] = text.split(/\/(?![^(]*\))/);
    if (below === undefined) return product(above);
    if (more.length) return [];
    const values = pairs(product(above), product(below), (a, b) => a / b);
    const [, factor, root] = /^([^(√]+?)\*?(√.+)$/.exec(below) ?? [];
    // 1/2√2 may also be half of √2.
    if (root) values.push(...pairs(quotient(`${above}/${factor}`), product(root), (a, b) => a * b));
    return values;
  }

  function readings(text) {
    const [, sign, whole, above, below] = MIXED.exec(text) ?? [];
    if (whole && Number(above) < Number(below)) {
      return [Number(`${sign}1`) * (Number(whole) + above / below)];
    }
    const joined = text.replace(/(\d) (?=\d{3}(?!\d))/g, "$1");
    if (/\d \d/.test(joined)) return [];
    const bare = joined.replaceAll(" ", "");
    if (!bare.endsWith("%")) return quotient(bare);
    return quotient(bare.slice(0, -1)).map((value) => value / 100);
  }

  // What its writer may have meant instead: 25 by 25%, and a thousand by 1.000.
  function otherMeaning(text, value) {
    if (text.endsWith("%")) return 100 * value;
    return THOUSANDS.test(text.replace(/^[+-]/, "")) ? 1000 * value : value;
  }

  // Whether `value` is `exact` rounded, or cut short, at the last decimal that was typed.
  function isRounding(text, value, exact) {
    const places = /^[+-]?\d*[.,](\d+)$/.exec(text)?.[1].length;
    return Boolean(places) && value * exact > 0 && Math.abs(value - exact) < 0.999 * 10 ** -places;
  }

  // `mistakes` are the wrong values that have an explanation of their own.
  return (entry, { answer, tolerance, mistakes }) => {
    const text = tidy(entry);
    if (!text) return { verdict: "empty" };
    const values = [...new Set(readings(text))].filter(Number.isFinite);
    if (values.length !== 1) return { verdict: values.length ? "ambiguous" : "unreadable", values };
    const [value] = values;
    const isClose = (a, b) => Math.abs(a - b) <= tolerance + 1e-9 * Math.abs(b);
    if (isClose(value, answer)) return { verdict: "right", values };
    const other = otherMeaning(text, value);
    if (isClose(other, answer)) return { verdict: "ambiguous", values: [value, other] };
    let mistake = mistakes.findIndex((wrong) => isClose(value, wrong));
    if (mistake < 0 && isRounding(text, value, answer)) return { verdict: "rounded", values };
    if (mistake < 0) mistake = mistakes.findIndex((wrong) => isRounding(text, value, wrong));
    return { verdict: "wrong", values, mistake };
  };
})();
