// Lecture 18: the tube of support vector regression, and each multiplier against its residual.

import { editable, editingHelp } from "../drawing/editing.js";
import { key } from "../drawing/marks.js";
import { brief, number } from "../drawing/text.js";
import { moved, samePoints } from "../maths/edits.js";
import { clamp, evenly } from "../maths/plane.js";
import { fitTube } from "../maths/regression.js";
import { gaussian, linear } from "../maths/svm.js";
import { sample } from "../samples.js";

const VIEW = { x: [-3.3, 3.3], y: [-1, 2] };
// The last is half the height of the view, so that a level tube can hold any points.
const HALF_WIDTHS = [0, 0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.6, 0.8, 1, 1.2, 1.5];
const PENALTIES = [0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100];
const WIDTHS = [0.1, 0.15, 0.2, 0.3, 0.5, 0.7, 1, 1.5, 2];
const KERNELS = [
  ["linear", "linear"],
  ["gaussian", "Gaussian"],
];

function analyse({ points, kind, sigma, C, epsilon }) {
  const kernel = kind === "linear" ? linear : gaussian(sigma);
  const places = points.map(({ x }) => x);
  const model = fitTube(places, { kernel, C, epsilon });
  const those = (test) => places.filter((_, i) => test(Math.abs(model.beta[i])));
  return {
    ...model,
    free: those((size) => size > 0 && size < C),
    atBound: those((size) => size === C),
  };
}

const isConstant = ({ free, atBound }) => free.length + atBound.length === 0;

function drawData(sketch, { points, epsilon }, { f, residuals, free, atBound }) {
  const radius = clamp(sketch.box.width / 90, [3.6, 4.8]);
  const curve = evenly(VIEW.x, 221).map((x) => [x, f(x)]);
  const [upper, lower] = [epsilon, -epsilon].map((shift) => curve.map(([x, y]) => [x, y + shift]));
  sketch.polygons([[...upper, ...[...lower].reverse()]], "area positive");
  sketch.lines([upper, lower], "ink hair dashed");
  sketch.lines([curve], "ink");
  const places = points.map(({ x }) => x);
  const losses = places.map(([x, y], i) => [
    [x, y],
    [x, y - residuals[i] + clamp(residuals[i], [-epsilon, epsilon])],
  ]);
  sketch.lines(losses, "accent");
  sketch.markers("disc", free, radius + 3.5, "line ink thin");
  sketch.markers("diamond", atBound, radius + 4.5, "line gold thin");
  sketch.markers("disc", places, radius, "solid edged positive");
}

/** The chart shows residuals up to this size, and piles larger ones at its ends. */
const reach = ({ epsilon }) => Math.max(0.3, 2.5 * epsilon);

function drawSteps(sketch, state, { beta, residuals }) {
  const { C, epsilon, selected } = state;
  const [[left, right], most] = [sketch.view.x, reach(state)];
  const heights = [-1, -1, 0, 0, 1, 1];
  const corners = [left, -epsilon, -epsilon, epsilon, epsilon, right];
  sketch.lines([corners.map((r, k) => [r, heights[k]])], "rule wide");
  const placed = beta.map((value, i) => [clamp(residuals[i], [-most, most]), value / C]);
  sketch.markers("disc", placed, 4, "solid edged positive");
  sketch.markers("disc", [placed[selected]], 11, "line muted thin dotted");
}

function stepsView(state) {
  const most = reach(state);
  const edges = [
    [-state.epsilon, "−ε"],
    [state.epsilon, "ε"],
  ];
  const between = state.epsilon >= 0.05 ? edges : [[0, "0"]];
  return {
    x: [-1.2 * most, 1.2 * most],
    y: [-1.2, 1.2],
    xTicks: [[-most, "far"], ...between, [most, "far"]],
    yTicks: [
      [-1, "−C"],
      [0, "0"],
      [1, "C"],
    ],
  };
}

function explain({ selected, C }, model) {
  if (isConstant(model)) {
    return `<b>A level tube holds every point</b>, so $w = 0$ and there is no support vector.
      The figure takes the middle one of the constants that fit.`;
  }
  const [beta, residual] = [model.beta[selected], model.residuals[selected]];
  const kind =
    beta === 0
      ? "is <b>not a support vector</b>: it adds nothing to the curve"
      : Math.abs(beta) < C
        ? "is a <b>free support vector</b>, exactly on an edge of the tube"
        : "is <b>at the bound</b>: farther out, it would have no more say";
  return `The chosen point ${kind}. It has $β = ${brief(beta, 3)}$ and
    $y − f(x) = ${number(residual)}$.`;
}

/** Whether one point moved straight up or down, with a beta that passes `test` throughout. */
function slid(now, before, test) {
  const i = moved(now, before);
  if (i < 0 || Math.abs(now.points[i].x[0] - before.points[i].x[0]) > 0.05) return false;
  return [now, before].every(({ beta }) => test(Math.abs(beta[i]), i));
}

const PROMPTS = [
  {
    task: "Move a point that is inside the tube up or down, without touching an edge.",
    steps: [(now, before) => slid(now, before, (size) => size === 0)],
    lesson: "The curve stays. A point inside the tube has no loss, and its multiplier is 0.",
  },
  {
    task: "Pull a point straight up until it has a diamond, and then on, far above the curve.",
    steps: [
      (now, before) =>
        slid(now, before, (size, i) => size === now.C && now.residuals[i] > now.epsilon + 0.3),
    ],
    lesson: "The curve follows only until the multiplier reaches $C$. After that it stays.",
  },
  {
    task: "Set $ε = 0$, and then widen the tube until no support vector is left.",
    steps: [(now) => now.epsilon === 0 && !isConstant(now), isConstant],
    keep: samePoints,
    lesson: "A wider tube needs fewer support vectors, and flattens the curve until it is level.",
  },
];

/** @type {import("../drawing/card.js").Figure} */
export default {
  title: "The tube",
  help: editingHelp({ labelled: false }),
  start() {
    const model = { kind: "gaussian", sigma: 0.7, C: 1, epsilon: 0.15 };
    return { ...model, points: sample("wave"), selected: 12, adding: 1 };
  },
  analyse,

  build(card) {
    const { state } = card;
    const data = card.panel("data", {
      title: "The fit and its tube",
      alt: "The points, the fitted curve and the tube round it",
      x: "$x$",
      y: "$y$",
    });
    const steps = card.panel("chart", {
      title: "Three kinds of point",
      alt: "Each multiplier against its residual; all lie on two steps, at the edges of the tube",
      x: "residual $y_i − f(x_i)$",
      y: "$β_i$",
    });
    const access = (name) => ({ get: () => state[name], set: (value) => (state[name] = value) });
    card
      .controls()
      .slider("Half-width $ε$", { stops: HALF_WIDTHS, ...access("epsilon") })
      .slider("Penalty $C$", { stops: PENALTIES, ...access("C") });
    card
      .controls()
      .choice("Kernel", KERNELS, access("kind"))
      .slider("Width $σ$", {
        stops: WIDTHS,
        ...access("sigma"),
        when: () => state.kind === "gaussian",
      });
    editable(card, data, { view: VIEW, grid: 0.01, step: 0.05, least: 1, labelled: false });
    card.legend([
      key.line("ink thin dashed", "$f ± ε$"),
      key.line("accent", "loss"),
      key.marker("disc", 7, "line ink thin", "free, $0 < |β_i| < C$"),
      key.marker("diamond", 8, "line gold thin", "at the bound, $|β_i| = C$"),
    ]);

    return (model) => {
      data.draw(VIEW, (sketch) => drawData(sketch, state, model));
      steps.draw(stepsView(state), (sketch) => drawSteps(sketch, state, model));
      const readings = {
        points: state.points.length,
        free: model.free.length,
        "at the bound": model.atBound.length,
        primal: number(model.primal, 3),
        dual: number(model.dual, 3),
      };
      card.report(readings, explain(state, model));
    };
  },

  prompts: () => PROMPTS,
};
