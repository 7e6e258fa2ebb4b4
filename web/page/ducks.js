// How Feed the Ducks is shown and clicked.

import { svg } from "#board";

/** @import { Board } from "#board" */
/** @import { DucksComponents, DucksEffect, DucksMove, DucksView, Presenter } from "./types.js" */

const seatName = (/** @type {number} */ seat) => ["White", "Black", "Red", "Blue"][seat];
const cell = (/** @type {string} */ name) => `[data-cell="${name}"]`;
const duck = (/** @type {string} */ name) => `[data-duck="${name}"]`;

/** @param {Board} board @param {string} piece @param {string} name */
function ghost(board, piece, name) {
  const mark = board.put(board.box(cell(name)), board.likeness(piece));
  mark.setAttribute("class", "ghost");
  mark.setAttribute("opacity", "0.8");
}

/** @param {Board} board @param {DucksEffect[]} effects @param {boolean} faint */
function arrows(board, effects, faint) {
  for (const slide of effects.filter((effect) => effect.type === "slide")) {
    const ends = [slide.from, slide.to].map((name) => board.box(cell(name)));
    board.arrow(ends, { gap: 22, faint });
  }
}

/** @type {Presenter<DucksMove, DucksEffect, DucksView>} */
export const ducks = {
  seatName,
  colours: ["#ffffff", "#2a2f38", "#dd4433", "#2b56cf"],

  rules(game) {
    const { goal } = /** @type {DucksComponents} */ (game.components());
    const setup = "First the players take turns to put a duck of any colour on the pond's edge.";
    return [
      `Gather ${goal} ducks of your colour into one touching group, and you win.`,
      ...(game.options.setup === "place" ? [setup] : []),
      `On your turn, drop the breadcrumb on an empty cell. Every duck in a straight line with it,
        yours or not, swims toward it until it meets the breadcrumb or another duck.`,
      "You may not drop it in line with where it lies now. Those cells are dark and crossed.",
      `A colour wins as soon as it is gathered, even on someone else's turn. If several gather at
        once, whoever dropped the breadcrumb chooses among them.`,
      ...(game.options.at_limit === "largest"
        ? [`If nobody has won after ${game.options.max_turns} breadcrumbs, the largest group wins.`]
        : []),
    ];
  },

  prompt(view) {
    if (view.phase === "setup") {
      return `First you take turns to fill the edge with 24 ducks: yours where they can meet, and
        others' far apart. Choose a colour, then a cell for duck ${view.ducks.flat().length + 1}.`;
    }
    if (view.phase === "winner") return "Several colours have gathered. Choose the winner.";
    return "Drop the breadcrumb. Point at a cell, or tap it, to see who would swim.";
  },

  shortcut: (view) =>
    view.phase === "setup"
      ? { label: "Deal the ducks instead", options: { setup: "random" } }
      : null,

  paths(move) {
    if (move.kind === "winner") return [[{ label: `${seatName(move.seat)} wins` }]];
    const target = { label: move.cell, at: cell(move.cell), round: true };
    if (move.kind === "place") return [[{ label: `${seatName(move.seat)} duck` }, target]];
    return [[{ ...target, confirm: true }]];
  },

  preview(board, moves, match, view) {
    const [move] = moves;
    if (moves.length > 1 || move.kind === "winner") return;
    if (move.kind === "place") return ghost(board, `[data-colour="${move.seat}"]`, move.cell);
    const effects = /** @type {DucksEffect[]} */ (match.preview(move.id, view.seat));
    const slides = effects.filter((effect) => effect.type === "slide");
    // A veil of water dims each duck that would leave, since a ghost may take its place.
    for (const { from } of slides) {
      board.put(board.box(cell(from)), svg("circle", { r: 25, fill: "#a9dcea", opacity: 0.75 }));
    }
    for (const slide of slides) ghost(board, duck(slide.from), slide.to);
    arrows(board, slides, false);
    const crumb = svg("circle", { r: 11, fill: "#fbe3ad", stroke: "#b9772a", "stroke-width": 3 });
    board.put(board.box(cell(move.cell)), crumb);
  },

  recap(board, effects) {
    const last = effects.findLastIndex((effect) => effect.type === "breadcrumb");
    arrows(board, effects.slice(last), true);
  },

  motions(effect) {
    if (effect.type === "slide") return [{ from: duck(effect.from), to: duck(effect.to) }];
    if (effect.type !== "place") return [];
    return [{ from: `[data-colour="${effect.seat}"]`, to: duck(effect.cell) }];
  },
};
