// "Check yourself": mark an answer, offer another variant, and remember both in this
// browser. The markup is written by site/templates/question.html.
(() => {
  const one = (selector, root) => root.querySelector(selector);
  const all = (selector, root = document) => [...root.querySelectorAll(selector)];
  const boxes = all(".question");
  const progress = one(".question-progress", document);

  // Courses may share a host, and at `svmlib book --serve` even an address.
  const site = new URL(document.documentElement.dataset.content_root, location).pathname;
  const course = `svmlib-question ${JSON.stringify([site, progress.dataset.course])} `;

  // Storage may be blocked or full. The page then works, and says that it will forget.
  function withStorage(action) {
    try {
      return action(localStorage);
    } catch {
      one(".question-kept", progress).textContent =
        "This browser will not store your answers, so they last until you leave the page.";
    }
  }

  const inWords = (value) => String(Number(value.toPrecision(10))).replace("-", "−");
  const HEADINGS = { right: "Right.", wrong: "Not quite." };
  const ADVICE = {
    unchosen: () => "Choose an option first.",
    empty: () => "Type a number first.",
    unreadable: () => "That cannot be read as one number. Write it like 3, −1/2, 0.5 or 2/sqrt(5).",
    ambiguous: (values) => `That could mean ${values.map(inWords).join(" or ")}. Type the one you mean.`,
    rounded: () => "That is close, but rounded too far. Give more digits, or a fraction.",
    wrong: ([value]) => `It is not ${inWords(value)}. Try again, or open the solution.`,
  };

  async function typeset(element) {
    await window.formulasFitted;
    await window.MathJax?.typesetPromise?.([element]);
    window.fitFormulas(element);
  }

  class Question {
    constructor(box) {
      this.box = box;
      this.key = course + box.dataset.question;
      this.variants = [this.variant, ...all("template", box).map((t) => t.content.firstElementChild)];
      box.addEventListener("submit", (event) => {
        event.preventDefault();
        this.answer();
      });
      // A verdict must not stand beside an entry that it was not about.
      box.addEventListener("input", () => this.tell(null));
      one(".question-another", box)?.addEventListener("click", () => this.another());
      box.classList.add("live");
      this.restore();
    }

    get variant() {
      return one(":scope > .question-variant", this.box);
    }

    get form() {
      return one("form", this.variant);
    }

    // A variant is known by a digest, so one that has been rewritten starts afresh.
    restore() {
      const saved = withStorage((storage) => JSON.parse(storage.getItem(this.key))) ?? {};
      const digests = this.variants.map((variant) => variant.dataset.digest);
      this.solved = new Set(digests.filter((digest) => saved.solved?.includes?.(digest)));
      const index = digests.indexOf(saved.digest);
      this.show(Math.max(index, 0));
      if (index >= 0 && saved.entry) {
        this.form.elements.entry.value = saved.entry;
        this.tell(this.mark(), { aloud: false });
      }
    }

    save() {
      const [digest, entry] = [this.variant.dataset.digest, this.form.elements.entry.value];
      const state = JSON.stringify({ digest, entry, solved: [...this.solved] });
      withStorage((storage) => storage.setItem(this.key, state));
    }

    clear() {
      withStorage((storage) => storage.removeItem(this.key));
      this.solved.clear();
      this.show(0);
    }

    show(index) {
      const variant = this.variants[index];
      if (variant !== this.variant) {
        this.variant.replaceWith(variant);
        typeset(variant);
      }
      this.form.reset();
      one("details", variant).open = false;
      this.tell(null);
    }

    another() {
      this.show((this.variants.indexOf(this.variant) + 1) % this.variants.length);
      this.save();
      one(".question-text", this.variant).focus();
      one(".question-title", this.box).scrollIntoView({ block: "nearest" });
    }

    answer() {
      const mark = this.mark();
      if (mark.verdict === "right") this.solved.add(this.variant.dataset.digest);
      this.save();
      this.tell(mark);
      summarise();
    }

    // Returns the verdict, and the `reason` for it that the folded solution holds.
    mark() {
      const entry = this.form.elements.entry.value;
      const mistakes = all("[data-mistake]", this.variant);
      const { answer, tolerance } = this.form.dataset;
      if (tolerance === undefined) {
        const reason = mistakes.find((each) => each.dataset.mistake === entry);
        return { verdict: entry === answer ? "right" : reason ? "wrong" : "unchosen", reason };
      }
      const mark = markNumber(entry, {
        answer: Number(answer),
        tolerance: Number(tolerance),
        mistakes: mistakes.map((each) => Number(each.dataset.mistake)),
      });
      return { ...mark, reason: mistakes[mark.mistake] };
    }

    tell(mark, { aloud = true } = {}) {
      const feedback = one(".question-feedback", this.variant);
      feedback.setAttribute("aria-live", aloud ? "polite" : "off");
      feedback.replaceChildren();
      this.form.dataset.verdict = mark?.verdict ?? "";
      const [solved, count] = [this.solved.size, this.variants.length];
      const place = this.variants.indexOf(this.variant) + 1;
      one(".question-tally", this.box).textContent = [
        count > 1 && `Version ${place} of ${count}`,
        solved && (count > 1 ? `✓ ${solved} solved` : "✓ Solved"),
      ].filter(Boolean).join(" · ");
      if (!mark) return;

      const { verdict, values, reason } = mark;
      const line = document.createElement("p");
      if (verdict in HEADINGS) {
        line.appendChild(document.createElement("strong")).textContent = HEADINGS[verdict];
      }
      if (verdict === "right") one("details", this.variant).open = true;
      else if (!reason) line.append(" ", ADVICE[verdict](values));
      feedback.append(line, ...(reason?.cloneNode(true).children ?? []));
      window.formulasFitted.then(() => window.fitFormulas(feedback));
    }
  }

  const questions = boxes.map((box) => new Question(box));

  function summarise(news = "") {
    const solved = questions.filter((question) => question.solved.size).length;
    one(".question-count", progress).textContent =
      `Solved on this page: ${solved} of ${questions.length}.`;
    one("[role=status]", progress).textContent = news;
  }

  function clearPage(news) {
    questions.forEach((question) => question.clear());
    summarise(news);
  }

  one(".question-clear-page", progress).addEventListener("click", () => {
    clearPage("Your answers on this page are cleared.");
  });
  one(".question-clear-course", progress).addEventListener("click", () => {
    if (!confirm("Clear your answers on every page of this course?")) return;
    withStorage((storage) =>
      Object.keys(storage).forEach((key) => key.startsWith(course) && storage.removeItem(key)),
    );
    clearPage("All your answers are cleared.");
  });
  progress.hidden = false;
  summarise();

  // Paper cannot unfold, and the exercises' solutions are printed too.
  addEventListener("beforeprint", () => {
    const folded = all(".question details:not([open])");
    folded.forEach((details) => (details.open = true));
    const refold = () => folded.forEach((details) => (details.open = false));
    addEventListener("afterprint", refold, { once: true });
  });
})();
