// Building a move from clicks, taps and keys.

import { svg } from "#board";

/** @import { Board } from "#board" */
/** @import { Move, Step } from "./types.js" */
/** @typedef {{ move: Move, steps: Step[] }} Path */

/** @type {(steps: Step[], start: Step[]) => boolean} */
const startsWith = (steps, start) => start.every((step, n) => step.label === steps[n]?.label);

export class Chooser {
  /** The steps taken so far. @type {Step[]} */
  chosen = [];
  /** The steps that a first tap or a hint has marked, and that a click will take. @type {Step[]} */
  armed = [];

  /**
   * @param {Board} board
   * @param {HTMLElement} buttons Where the steps that are not on the board go.
   * @param {Path[]} paths
   * @param {(moves: Move[], chooser: Chooser) => void} consider Told which moves are being weighed.
   * @param {(move: Move) => void} play
   */
  constructor(board, buttons, paths, consider, play) {
    this.board = board;
    this.buttons = buttons;
    this.paths = paths;
    this.consider = consider;
    this.play = play;
  }

  /** Starts afresh. A first button that only leads to the board is pressed already. */
  reset() {
    const [first, second] = this.paths[0].steps;
    this.offer(!first.at && second ? [first] : []);
  }

  /** Takes all but the last step of a move, and marks that one. @param {number} id */
  suggest(id) {
    const steps = this.paths.find(({ move }) => move.id === id)?.steps ?? [];
    this.offer(steps.slice(0, -1), steps);
    return steps.map((step) => step.label).join(" → ");
  }

  /** @param {Step[]} steps */
  after(steps) {
    return this.paths.filter((path) => startsWith(path.steps, steps));
  }

  /** @param {Step[]} steps */
  weigh(steps) {
    const moves = this.after(steps).map(({ move }) => move);
    this.consider(moves, this);
  }

  /** @param {Step[]} steps @param {boolean} byTouch */
  take(steps, byTouch) {
    const [last, rest] = [steps[steps.length - 1], this.after(steps)];
    const [{ move, steps: whole }] = rest;
    // A click on the board needs no more once only one move is left.
    const settled = rest.every((path) => startsWith(path.steps, whole));
    if (last.at && startsWith(this.chosen, steps)) this.offer(steps.slice(0, -1));
    else if (!(settled && (last.at || whole.length === steps.length))) this.offer(steps);
    else if (byTouch && last.confirm && !startsWith(this.armed, steps))
      this.offer(this.chosen, steps);
    else this.play(move);
  }

  /** Shows each step that can come next, or in place of one that is chosen. */
  offer(/** @type {Step[]} */ chosen, /** @type {Step[]} */ armed = []) {
    this.chosen = chosen;
    this.armed = armed;
    this.board.targets.replaceChildren();
    this.buttons.replaceChildren();
    /** @type {Map<string, Step[]>} */
    const offered = new Map();
    for (let depth = chosen.length; depth >= 0; depth--) {
      for (const { steps } of this.after(chosen.slice(0, depth))) {
        const step = steps[depth];
        if (step && !offered.has(step.at ?? step.label)) {
          offered.set(step.at ?? step.label, steps.slice(0, depth + 1));
        }
      }
    }
    for (const steps of offered.values()) this.addControl(steps);
    this.weigh(armed.length ? armed : chosen);
  }

  /** @param {Step[]} steps */
  addControl(steps) {
    const step = steps[steps.length - 1];
    const control = step.at
      ? this.board.targets.appendChild(this.outline(step.at, step))
      : this.buttons.appendChild(document.createElement("button"));
    if (!step.at) control.textContent = step.label;
    const pressed = startsWith(this.chosen, steps) || startsWith(this.armed, steps);
    control.setAttribute("aria-pressed", `${pressed}`);
    control.setAttribute("data-step", steps.length > this.chosen.length ? "next" : "other");
    let byTouch = false;
    const on = /** @type {HTMLElement} */ (control);
    const rest = () => this.weigh(this.armed.length ? this.armed : this.chosen);
    on.onpointerdown = (event) => {
      byTouch = event.pointerType === "touch";
    };
    on.onpointerenter = (event) => event.pointerType === "touch" || this.weigh(steps);
    on.onpointerleave = (event) => event.pointerType === "touch" || rest();
    on.onfocus = () => void (on.matches(":focus-visible") && this.weigh(steps));
    // The second click of a double click would land on whatever the first has put there.
    on.onclick = (event) => void ((byTouch || event.detail < 2) && this.take(steps, byTouch));
    on.onkeydown = (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      if (!event.repeat) this.take(steps, false);
    };
  }

  /** @param {string} selector @param {Step} step */
  outline(selector, { label, round }) {
    const box = this.board.box(selector);
    const [width, height] = round
      ? [box.width - 2, box.width - 2]
      : [box.width + 3, box.height + 2];
    const place = { x: box.x - width / 2, y: box.y - height / 2, width, height };
    const look = { class: round ? "target round" : "target", rx: round ? width / 2 : 8 };
    const tooltip = this.board.find(`${selector} > title`)?.textContent ?? label;
    const access = { role: "button", tabindex: 0, "aria-label": label };
    return svg("rect", { ...place, ...look, ...access }, svg("title", {}, tooltip));
  }
}

/** Moves the focus to the nearest step in a direction. @param {number} dx @param {number} dy */
export function moveFocus(dx, dy) {
  const controls = /** @type {HTMLElement[]} */ ([...document.querySelectorAll("[data-step]")]);
  const now = controls.find((control) => control === document.activeElement);
  if (!now) return controls[0]?.focus();
  const from = now.getBoundingClientRect();
  /** Going sideways costs double. @param {HTMLElement} control */
  const cost = (control) => {
    const to = control.getBoundingClientRect();
    const x = to.left + to.right - from.left - from.right;
    const y = to.top + to.bottom - from.top - from.bottom;
    const ahead = x * dx + y * dy;
    return ahead > 2 ? ahead + 2 * Math.abs(x * dy + y * dx) : Number.MAX_VALUE;
  };
  controls.reduce((best, control) => (cost(control) < cost(best) ? control : best), now).focus();
}
