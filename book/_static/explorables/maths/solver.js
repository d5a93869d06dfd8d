// The one solver of the live figures: an active-set method for the SVM's dual.
//
// As in svmlib, the unknowns are the signed multipliers, and g = t - K beta. At the optimum
// g = b wherever beta is free to move both ways. SMO creeps when C is large or the
// classes nearly touch, and those are the first things that a reader tries. This method
// takes about as many steps there as anywhere else.

const TOLERANCE = 1e-10;
const STEPS_A_POINT = 30;
// A smaller part of a direction is taken for rounding, and may not stop a step.
const NEGLIGIBLE = 1e-10;

/** The points held on the margin, with a Cholesky factor of their Gram matrix. */
class Basis {
  /** @param {Float64Array[]} K @param {number} size The largest entry of K. */
  constructor(K, size) {
    this.K = K;
    // The betas sum to 0, so a constant added to K changes nothing. It makes the
    // matrix of any affinely independent points positive definite.
    this.shift = size;
    this.members = [];
    this.factor = [];
  }

  /** @param {number} j */
  add(j) {
    const row = this.#forward((i) => this.K[j][i] + this.shift);
    const pivot = this.K[j][j] + this.shift - inner(row, row);
    row.push(Math.sqrt(Math.max(pivot, Number.EPSILON * this.shift)));
    this.factor.push(row);
    this.members.push(j);
  }

  /** @param {number} i */
  remove(i) {
    const place = this.members.indexOf(i);
    this.factor.length = place;
    for (const j of this.members.splice(place).slice(1)) this.add(j);
  }

  /**
   * Weights, summing to 1, of the mixture of members nearest to point j.
   * @param {number} j @returns {number[]}
   */
  nearestMixture(j) {
    const column = this.#forward((i) => this.K[j][i] + this.shift);
    const ones = this.#forward(() => 1);
    const correction = (1 - inner(ones, column)) / inner(ones, ones);
    const z = column.map((value, k) => value + correction * ones[k]);
    for (let k = z.length - 1; k >= 0; k--) {
      const row = this.factor[k];
      z[k] /= row[k];
      for (let m = 0; m < k; m++) z[m] -= row[m] * z[k];
    }
    return z;
  }

  #forward(entry) {
    const z = [];
    for (let k = 0; k < this.members.length; k++) {
      const row = this.factor[k];
      z.push((entry(this.members[k]) - inner(z, row)) / row[k]);
    }
    return z;
  }
}

function inner(shorter, longer) {
  let total = 0;
  for (let k = 0; k < shorter.length; k++) total += shorter[k] * longer[k];
  return total;
}

/**
 * Maximise W = t . beta − beta . K beta / 2 subject to low <= beta <= high and sum(beta) = 0.
 * One end of each range is 0. In classification t holds the labels.
 *
 * `path` holds beta after every step, and ends at the answer. If W has no maximum,
 * `ray` is a direction of alpha = |beta| in which it grows for ever: the proof that no hard
 * margin exists. The solver does not judge its answer; `assess` in svm.js does.
 *
 * @param {Float64Array[]} K @param {number[]} t
 * @param {number[]} low @param {number[]} high They may be infinite.
 * @returns {{path: Float64Array[], ray: ?number[]}}
 */
export function solveBox(K, t, low, high) {
  const n = t.length;
  const size = Math.max(...K.map((row, i) => row[i])) || 1;
  const beta = new Float64Array(n);
  const g = Float64Array.from(t);
  const change = new Float64Array(n);
  const path = [beta.slice()];
  const basis = new Basis(K, size);
  basis.add(0);

  function worstViolator(b) {
    const mass = beta.reduce((total, value) => total + Math.abs(value), 0);
    let worst = TOLERANCE + Number.EPSILON * size * mass;
    let found = null;
    for (let i = 0; i < n; i++) {
      const canMove = g[i] > b ? beta[i] < high[i] : beta[i] > low[i];
      if (canMove && Math.abs(g[i] - b) > worst && !basis.members.includes(i)) {
        worst = Math.abs(g[i] - b);
        found = i;
      }
    }
    return found;
  }

  let entering = null;
  for (let steps = 0; steps < STEPS_A_POINT * n; steps++) {
    // 1. Choose the point that is furthest from its KKT condition.
    const b = g[basis.members[0]];
    entering ??= worstViolator(b);
    if (entering === null) break;

    // 2. Move its beta, and let the basis compensate so as to stay on the margin.
    const sign = g[entering] > b ? 1 : -1;
    const moving = [...basis.members, entering];
    const direction = [...basis.nearestMixture(entering).map((z) => -sign * z), sign];
    change.fill(0);
    for (let k = 0; k < moving.length; k++) {
      const row = K[moving[k]];
      for (let i = 0; i < n; i++) change[i] += direction[k] * row[i];
    }

    // 3. Go to the top of W along that line, or to the first bound.
    const curvature = inner(
      direction,
      moving.map((i) => change[i]),
    );
    const noise = 8 * Number.EPSILON * size * inner(direction, direction);
    let length = curvature > noise ? Math.abs(g[entering] - b) / curvature : Infinity;
    let blocked = null;
    const bound = (k) => (direction[k] > 0 ? high : low)[moving[k]];
    moving.forEach((i, k) => {
      const distance = (bound(k) - beta[i]) / direction[k];
      if (Math.abs(direction[k]) > NEGLIGIBLE && distance <= length && distance < Infinity) {
        [length, blocked] = [distance, k];
      }
    });
    if (length === Infinity) {
      const ray = new Array(n).fill(0);
      moving.forEach((i, k) => {
        const outwards = high[i] > 0 ? direction[k] : -direction[k];
        if (outwards > NEGLIGIBLE) ray[i] = outwards;
      });
      return { path, ray };
    }
    moving.forEach((i, k) => {
      const moved = beta[i] + length * direction[k];
      // Two points may reach their bounds together, and both must land exactly.
      const arrived = Math.abs(bound(k) - moved) <= 1e-12 * Math.abs(moved - beta[i]);
      const clamped = Math.min(Math.max(moved, low[i]), high[i]);
      beta[i] = arrived || k === blocked ? bound(k) : clamped;
    });
    for (let i = 0; i < n; i++) g[i] -= length * change[i];
    if (length > 0) path.push(beta.slice());

    // 4. A point that met a bound leaves the basis; one that reached the margin joins.
    if (blocked === null || moving[blocked] === entering) {
      if (blocked === null) basis.add(entering);
      entering = null;
    } else {
      basis.remove(moving[blocked]);
      if (basis.members.length === 0) {
        basis.add(entering);
        entering = null;
      }
    }
  }
  return { path, ray: null };
}
