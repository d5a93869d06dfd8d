// Let the reader move, add, flip and remove the labelled points of a figure.

import { add, norm, subtract } from "../maths/plane.js";
import { draggable, snap } from "./dragging.js";
import { key, shapeOf } from "./marks.js";
import { pair } from "./text.js";

/** @typedef {import("../maths/plane.js").Vector} Vector */

/** @type {(rules: {labelled: boolean}) => string} */
export const editingHelp = ({ labelled }) => `Drag a point, or tap an empty place to add one. With a
  finger, tap a point first: only the one in the gold ring can be dragged. With the keyboard:
  Tab to the plot; <kbd>N</kbd> and <kbd>P</kbd> choose the next or previous point,
  the arrows move it (further with <kbd>Shift</kbd>), ${labelled ? "<kbd>F</kbd> flips its label," : ""}
  <kbd>Delete</kbd> removes it, <kbd>Enter</kbd> adds one and <kbd>Ctrl</kbd>+<kbd>Z</kbd> undoes.`;
export const EDITING_HELP = editingHelp({ labelled: true });

/**
 * Edit `card.state.points`. The state also holds the `selected` point's index, and the
 * label `adding` of new points.
 *
 * @param {import("./card.js").Card} card @param {import("./panel.js").Panel} panel
 * @param {object} rules
 * @param {import("./sketch.js").View} rules.view Where points may go.
 * @param {number} rules.grid They snap to multiples of this.
 * @param {number} rules.step The length of an arrow key's step.
 * @param {number} [rules.least] @param {number} [rules.most] How many there may be.
 * @param {(x: Vector) => Vector} [rules.confine] A further limit on their places.
 * @param {() => void} [rules.edited] Called after each edit.
 * @param {boolean} [rules.labelled] If false, the reader neither sees nor flips the labels.
 * @returns {import("./controls.js").Controls} The row that holds its buttons.
 */
export function editable(card, panel, rules) {
  const { view, grid, step, least = 0, most = 120, confine = (x) => x, edited } = rules;
  const { labelled = true } = rules;
  const { state } = card;
  const kind = (point) => (labelled ? ` a ${shapeOf(point.y)}` : "");
  const place = (x) => confine(snap(x, grid, view));
  const current = () => state.points[state.selected];
  const canRemove = () => state.points.length > least;

  function insert(x) {
    if (state.points.length >= most) {
      card.notice = `This figure holds at most ${most} points. Remove one to add another.`;
      return;
    }
    state.selected = state.points.push({ x: place(x), y: state.adding }) - 1;
    edited?.();
  }
  function insertNearby() {
    const from = current()?.x ?? [0, 0];
    const inwards = from.map((value) => (value > 0 ? -1 : 1));
    const places = [
      [1, 0],
      [0, 1],
      [1, 1],
    ].map(([a, b]) => place(add(from, [a * inwards[0], b * inwards[1]], 5 * step)));
    const isFree = (x) => state.points.every((point) => norm(subtract(point.x, x)) > step);
    insert(places.find(isFree) ?? places[0]);
  }
  function flip() {
    if (current()) current().y *= -1;
    edited?.();
  }
  function remove() {
    if (!canRemove()) return;
    state.points.splice(state.selected, 1);
    state.selected = Math.max(Math.min(state.selected, state.points.length - 1), 0);
    edited?.();
  }
  function choose(offset) {
    const count = Math.max(state.points.length, 1);
    state.selected = (state.selected + offset + count) % count;
  }

  draggable(card, panel, {
    step,
    positions: () => state.points.map(({ x }) => x),
    selected: () => state.selected,
    select: (i) => (state.selected = i),
    move(i, x) {
      state.points[i].x = place(x);
      edited?.();
    },
    tap: insert,
    keys: {
      n: () => choose(1),
      p: () => choose(-1),
      ...(labelled && { f: flip }),
      delete: remove,
      backspace: remove,
      enter: insertNearby,
    },
    describe: () =>
      current()
        ? `Point ${state.selected + 1},${kind(current())} at ${pair(current().x)}.`
        : "There are no points.",
  });

  const row = card.controls();
  if (labelled) {
    const labels = [1, -1].map((y) => [y, key.point(y, shapeOf(y))]);
    row
      .choice("Tap adds", labels, { get: () => state.adding, set: (y) => (state.adding = y) })
      .button("Flip point", flip, () => state.points.length > 0);
  }
  return row.button("Remove point", remove, canRemove);
}
