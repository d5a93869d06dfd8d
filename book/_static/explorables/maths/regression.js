// From points to a fitted support vector regression, with the numbers that certify it.

import { sum } from "./plane.js";
import { solveBox } from "./solver.js";

/** @typedef {import("./plane.js").Vector} Vector */

/**
 * Fit a tube. Each point has two variables: one in [0, C] for the tube's upper edge, and
 * one in [−C, 0] for its lower edge. Its beta is their sum.
 *
 * @param {Vector[]} points At least one, each an input and its target.
 * @param {{kernel: import("./svm.js").Kernel, C: number, epsilon: number}} settings
 * @returns The fitted function `f`, and each point's `beta` and residual y − f(x).
 */
export function fitTube(points, { kernel, C, epsilon }) {
  const l = points.length;
  const k = (x, z) => kernel([x, 0], [z, 0]);
  const twice = [...points, ...points];
  const rows = points.map(([x]) => Float64Array.from(twice, ([z]) => k(x, z)));
  const t = twice.map(([, y], j) => (j < l ? y - epsilon : y + epsilon));
  const low = twice.map((_, j) => (j < l ? 0 : -C));
  const high = low.map((bound) => bound + C);
  const halves = solveBox([...rows, ...rows], t, low, high).path.at(-1);

  // A step can leave rounding error where it should leave 0 or a bound.
  const settled = (value) => [0, C, -C].find((at) => Math.abs(value - at) < 1e-10 * C) ?? value;
  const beta = points.map((_, i) => settled(halves[i] + halves[l + i]));
  const score = (x) => points.reduce((total, [z], i) => total + beta[i] * k(x, z), 0);
  const scores = points.map(([x]) => score(x));

  // The interval rule: a beta that can rise limits b from below, and one that can fall from above.
  let [lowest, highest] = [-Infinity, Infinity];
  points.forEach(([, y], i) => {
    const g = y - scores[i];
    if (beta[i] < C) lowest = Math.max(lowest, beta[i] < 0 ? g + epsilon : g - epsilon);
    if (beta[i] > -C) highest = Math.min(highest, beta[i] > 0 ? g - epsilon : g + epsilon);
  });
  const b = (lowest + highest) / 2;

  const residuals = points.map(([, y], i) => y - scores[i] - b);
  const half = sum(scores.map((value, i) => value * beta[i])) / 2;
  const primal = half + C * sum(residuals.map((r) => Math.max(0, Math.abs(r) - epsilon)));
  const dual = sum(points.map(([, y], i) => y * beta[i] - epsilon * Math.abs(beta[i]))) - half;
  return { beta, b, residuals, primal, dual, f: (x) => score(x) + b };
}
