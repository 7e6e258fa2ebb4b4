// How Seeds is shown and clicked.

import { TOKENS } from "#board";

/** @import { Board } from "#board" */
/** @import { Presenter, SeedsEffect, SeedsMove, SeedsView, Square } from "./types.js" */

const LABELS = { normal: "→ Normal", catch: "↗ Catch", avoid: "↘ Avoid" };
/** @type {Record<string, string>} */
const CHOKING = {
  all: "Seeds that land on the same square choke one another, however long apart they arrive.",
  late: `Seeds that land on one square together choke one another. A seed that lands where another
    lies chokes alone.`,
  none: "Seeds may share a square. If they share the furthest one, they win together.",
};
const seatName = (/** @type {number} */ seat) => `Seat ${seat}`;

/** The middle of a square. @param {Board} board @param {Square} square */
function centre(board, square) {
  if (!square) return board.box("[data-highway]");
  const [ground, row] = [
    board.box(`[data-column="${square.column}"]`),
    `[data-row="${square.row}"]`,
  ];
  return { x: ground.x, y: board.find(row) ? board.box(row).y : ground.y };
}

/** @type {Presenter<SeedsMove, SeedsEffect, SeedsView>} */
export const seeds = {
  seatName,
  colours: TOKENS,

  rules({ options }) {
    const caught = options.double_catch ? "twice the wind" : `the wind plus ${options.catch}`;
    const die = /** @type {number[]} */ (options.die);
    const start = /** @type {number[] | null} */ (options.start);
    return [
      `Land your seed on good soil, further from the tree than anyone else. Fly too far and it is
        lost on the highway.`,
      `Each round everyone picks how to fall${options.simultaneous ? ", in secret" : ""}. Then one
        die, with the faces ${die.join(", ")}, gives the wind for all.`,
      `Normal: drift as far as the wind, and drop one row. Catch: drift ${caught}, and keep your
        height. Avoid: drift the wind less ${options.avoid}, never against it, and drop two rows.`,
      ...(die.some((face) => face <= 0)
        ? [
            `A roll below 0 blows toward the tree, and a 0 moves nobody sideways. Neither gives lift,
              so Catch then drops one row.`,
          ]
        : []),
      CHOKING[String(options.choke)],
      ...(start ? [`From seat 0 on, the seeds start in columns ${start.join(", ")}.`] : []),
      ...(options.wind_shadow ? ["A seed just downwind of another gets half the wind."] : []),
      ...(options.no_repeat ? ["You may not make the same pick twice running."] : []),
    ];
  },

  prompt: () =>
    "Pick how to fall. Point at a pick, or tap it, to see where each roll would take you.",

  paths: (move) =>
    move.kind === "pick" ? [[{ label: LABELS[move.orientation], confirm: true }]] : [],

  preview(board, moves, _match, view) {
    const [move] = moves;
    if (moves.length > 1 || move.kind !== "pick") return;
    const points = move.reach.map((square) => centre(board, square));
    const start = board.box(`[data-seed="${view.seat}"]`);
    const far = points.filter(({ x, y }) => Math.hypot(x - start.x, y - start.y) > 30);
    if (far.length) board.arrow([{ x: start.x + 10, y: start.y + 8 }, far[0]], { gap: 12 });
    // Rolls that end on one square share a tag. Tags go on two lines, to fit narrow columns.
    points.forEach(({ x, y }, n) => {
      const same = move.dice.filter((_, at) => points[at].x === x && points[at].y === y);
      const dash = same[0] < 0 ? "…" : "–";
      const words = same.length > 1 ? `${same[0]}${dash}${same.at(-1)}` : `${same[0]}`;
      const lift = (n + same.length) % 2 ? 11 : -11;
      if (same[0] === move.dice[n]) board.tag({ x, y: y + lift }, words, 13).classList.add("reach");
    });
  },

  recap(board, effects) {
    const round = effects.slice(effects.findLastIndex((effect) => effect.type === "roll"));
    if (round[0]?.type !== "roll") return;
    for (const { from, to } of round.filter((effect) => effect.type === "fly")) {
      board.arrow([centre(board, from), centre(board, to)], { gap: 14, faint: true });
    }
    const { x, y } = board.box('[data-row="0"]');
    board.tag({ x: x - 62, y: y - 30 }, `wind was ${round[0].die}`, 14);
  },

  motions(effect) {
    if (effect.type !== "fly") return [];
    const parts = ["wing", "seed"].map((part) => `[data-${part}="${effect.seat}"]`);
    return parts.map((part) => ({ from: part, to: part }));
  },
};
