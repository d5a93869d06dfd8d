// What an audience would hold against each slide of the open deck.
() => {
  const TICK_LABEL = (9.5 / 72) * 200; // The course's style, in pixels of its images.
  const LEAST_FIGURE_TEXT = 16;
  const all = (selector, root) => [...root.querySelectorAll(selector)];
  return all(".slides > section", document).map((slide) => {
    const display = slide.style.display;
    slide.style.display = "block";
    const body = slide.querySelector(".body");
    const headline = slide.querySelector("h1, h2");
    const faults = [];
    if (body && (body.scrollHeight > body.clientHeight + 1 || body.scrollWidth > body.clientWidth + 1)) {
      const [wide, high] = [body.scrollWidth - body.clientWidth, body.scrollHeight - body.clientHeight];
      faults.push(`overflows by ${wide} px across and ${high} px down`);
    }
    const figureText = all(".images img", slide).map(
      (x) => TICK_LABEL * Math.min(x.clientWidth / x.naturalWidth, x.clientHeight / x.naturalHeight),
    );
    for (const drawing of all(".poll > svg", slide)) {
      figureText.push((drawing.getAttribute("font-size") * drawing.clientWidth) / drawing.viewBox.baseVal.width);
    }
    for (const size of figureText.filter((size) => !(size >= LEAST_FIGURE_TEXT))) {
      faults.push(`a figure's tick labels are ${size.toFixed(1)} px, under ${LEAST_FIGURE_TEXT}`);
    }
    for (const math of all(".sheet .math", slide)) {
      if (!math.querySelector("mjx-math") || math.querySelector("mjx-merror, [mathcolor=red]")) {
        faults.push(`a formula is not typeset: ${math.textContent}`);
      }
    }
    const facts = {
      headline: headline.innerText,
      headlineLines: Math.round(headline.clientHeight / parseFloat(getComputedStyle(headline).lineHeight)),
      type: body ? parseFloat(getComputedStyle(body).fontSize) : null,
      core: slide.matches(".written:not(.optional)"),
      written: slide.matches(".written"),
      meeting: Number(slide.dataset.class),
      minutes: slide.dataset.timing / 60,
      notes: slide.querySelector("aside.notes > :not(.timing)") !== null,
      figureText,
      faults,
    };
    slide.style.display = display;
    return facts;
  });
}
