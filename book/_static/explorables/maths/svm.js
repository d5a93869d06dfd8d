// From points to a fitted SVM, with the numbers that certify it.

import { combine, dot, norm, sum } from "./plane.js";
import { solveBox } from "./solver.js";

/** @typedef {import("./plane.js").Point} Point */
/** @typedef {import("./plane.js").Vector} Vector */
/** @typedef {((x: Vector, z: Vector) => number) & {sigma?: number}} Kernel */

// The largest relative duality gap that counts as solved: far below what a pixel shows.
const SOLVED = 1e-3;
// Scores that differ by less than this, beyond their rounding, count as equal.
const FLAT = 1e-7;

/** @type {Kernel} */
export const linear = dot;

/** (x . z + 1)^p. @type {(degree: number) => Kernel} */
export const polynomial = (degree) => (x, z) => {
  const base = dot(x, z) + 1;
  let power = base;
  for (let p = 1; p < degree; p++) power *= base;
  return power;
};

/** @type {(sigma: number) => Kernel} */
export function gaussian(sigma) {
  const kernel = (x, z) => Math.exp(-((x[0] - z[0]) ** 2 + (x[1] - z[1]) ** 2) / (2 * sigma ** 2));
  return Object.assign(kernel, { sigma });
}

/**
 * Fit an SVM. The answer's `status` is one of
 * - "solved", or "stopped" if `progress` cut the solver short: see `assess`;
 * - "one class": there is nothing to separate;
 * - "inseparable": `weights` sum to 1 in each class, and give both the same mean;
 * - "imprecise": floating-point numbers cannot settle this problem.
 *
 * @param {Point[]} points
 * @param {{kernel?: Kernel, C?: number[], progress?: number}} settings
 *   One bound a point, and the share of its steps that the solver may take.
 */
export function fit(points, settings = {}) {
  const { kernel = linear, C = points.map(() => Infinity), progress = 1 } = settings;
  const y = points.map((point) => point.y);
  if (Math.abs(sum(y)) === y.length) return { status: "one class" };
  const K = points.map(() => new Float64Array(points.length));
  points.forEach(({ x }, i) => {
    for (let j = 0; j <= i; j++) K[i][j] = K[j][i] = kernel(x, points[j].x);
  });

  const low = y.map((label, i) => (label > 0 ? 0 : -C[i]));
  const high = y.map((label, i) => (label > 0 ? C[i] : 0));
  const { path, ray } = solveBox(K, y, low, high);
  if (ray) {
    // A Gaussian kernel separates all distinct points, so rounding made this ray.
    if (kernel.sigma && !hasOppositeTwins(points)) return { status: "imprecise" };
    const total = sum(ray);
    return { status: "inseparable", weights: ray.map((value) => (2 * value) / total) };
  }
  const steps = path.length - 1;
  const best = assess(K, y, C, path[steps]);
  if (!(Math.abs(best.gap) <= SOLVED * best.dual)) return { status: "imprecise" };
  const step = Math.round(progress * steps);
  if (step === steps) return { status: "solved", step, steps, ...best };
  return { status: "stopped", step, steps, ...assess(K, y, C, path[step]) };
}

function hasOppositeTwins(points) {
  const same = (u, v) => u[0] === v[0] && u[1] === v[1];
  return points.some((p) => points.some((q) => p.y !== q.y && same(p.x, q.x)));
}

/**
 * Work out b, each y f(x) and both objectives from beta alone. `relativeGap` is the gap as
 * a share of the primal, and `constant` tells that w = 0, so that f = b everywhere.
 */
function assess(K, y, C, beta) {
  const alpha = Array.from(beta, Math.abs);
  const scores = K.map((row) => row.reduce((total, k, j) => total + k * beta[j], 0));

  // The interval rule: every point limits b from one side, and a free one from both.
  let [lowest, highest] = [-Infinity, Infinity];
  y.forEach((label, i) => {
    const [below, above] = [alpha[i] < C[i], alpha[i] > 0];
    if (label > 0 ? below : above) lowest = Math.max(lowest, label - scores[i]);
    if (label > 0 ? above : below) highest = Math.min(highest, label - scores[i]);
  });
  const b = (lowest + highest) / 2;

  const margins = scores.map((score, i) => y[i] * (score + b));
  const half = sum(scores.map((score, i) => score * beta[i])) / 2;
  // Two feasible points of the primal: (w, b) with its slack, or scaled to need none.
  const withSlack = half + sum(margins.map((m, i) => (m < 1 ? C[i] * (1 - m) : 0)));
  const least = Math.min(...margins);
  const primal = Math.min(withSlack, least > 0 ? half / Math.min(least, 1) ** 2 : Infinity);
  const dual = sum(alpha) - half;

  // w is a combination of differences of the points, so it is 0 if it scores them all alike.
  const rounding = 16 * Number.EPSILON * sum(alpha) * Math.max(...K.map((row, i) => row[i]));
  const constant = Math.max(...scores) - Math.min(...scores) <= FLAT + rounding;
  const certificate = { primal, dual, gap: primal - dual, relativeGap: 1 - dual / primal };
  return { alpha, beta: Array.from(beta), b, margins, constant, ...certificate };
}

/**
 * The hard margin in the plane: `fit`, with `w` and `margin` if it exists, and with a
 * point `shared` by the two convex hulls if it does not.
 * @param {Point[]} points
 */
export function widestBand(points) {
  const model = fit(points);
  if (model.status === "inseparable") {
    const positive = model.weights.map((weight, i) => (points[i].y > 0 ? weight : 0));
    return { ...model, shared: combine(points, positive) };
  }
  if (model.status !== "solved") return model;
  const w = combine(points, model.beta);
  return { ...model, w, margin: 1 / norm(w) };
}

/**
 * f at every node of a grid, row after row.
 * @param {Point[]} points @param {Kernel} kernel
 * @param {{beta: number[], b: number}} model @param {number[]} xs @param {number[]} ys
 * @returns {Float64Array}
 */
export function scoreGrid(points, kernel, { beta, b }, xs, ys) {
  const scores = new Float64Array(xs.length * ys.length).fill(b);
  const addTerm = kernel.sigma ? addGaussian : addAnyTerm;
  points.forEach(({ x }, i) => beta[i] !== 0 && addTerm(scores, kernel, x, beta[i], xs, ys));
  return scores;
}

function addAnyTerm(scores, kernel, x, weight, xs, ys) {
  const node = [0, 0];
  for (let r = 0, at = 0; r < ys.length; r++) {
    node[1] = ys[r];
    for (let c = 0; c < xs.length; c++) {
      node[0] = xs[c];
      scores[at++] += weight * kernel(x, node);
    }
  }
}

/** A Gaussian is a product of one factor a column and one a row, and nil beyond 9 sigma. */
function addGaussian(scores, { sigma }, x, weight, xs, ys) {
  const factor = (offset) =>
    Math.abs(offset) > 9 * sigma ? 0 : Math.exp(-(offset * offset) / (2 * sigma * sigma));
  const across = xs.map((first) => factor(first - x[0]));
  for (let r = 0; r < ys.length; r++) {
    const height = weight * factor(ys[r] - x[1]);
    if (height === 0) continue;
    for (let c = 0, at = r * xs.length; c < xs.length; c++) scores[at++] += height * across[c];
  }
}
