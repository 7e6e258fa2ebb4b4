// How Flockers is shown and clicked.

import { TOKENS } from "#board";

/** @import { Board } from "#board" */
/** @import { Flight, FlockersEffect, FlockersMove, FlockersView } from "./types.js" */
/** @import { Presenter, Step, Zone } from "./types.js" */

/** What to do, by the phase, or by the kind of move that is being weighed. @type {Record<string, string>} */
const PROMPTS = {
  play: "Choose a goose from your hand, then its place in your V.",
  activate: "Use the card's action, or be done.",
  fly: "Choose where to stop. Only the area that you stop on has its encounter.",
  navigate: "Choose a face-up terrain card to add to the path.",
  graze: "Choose a bird of your V to discard.",
  swap: "Choose two birds of your V to change places.",
  lead: "Use the lead bird's actions too, or be done.",
  promote: "Choose the bird that takes the lead.",
  shed: "You may also shed birds that show the graze icon.",
  fox: "A fox! Choose the bird that it takes.",
  eagle: "An eagle! Give it all your grey and yellow birds, or keep them.",
  drift: "The wind blows you on. Choose an area of the next card.",
  take: "Take a goose into your hand.",
};

/** @type {Record<string, string>} */
const TIE_BREAKS = {
  most_birds: "the larger V",
  fewest_birds: "the smaller V",
  most_of_a_type: "the most birds of one type",
  not_bust: "whoever is not bust",
};

const seatName = (/** @type {number} */ seat) => `Seat ${seat}`;
const goose = (/** @type {number | null} */ card) => `[data-card="${card}"]`;
const terrain = (/** @type {number} */ card) => `[data-terrain="${card}"]`;
const pile = (/** @type {string} */ name) => `[data-pile="${name}"]`;
/** @type {(card: number) => Step} */
const bird = (card) => ({ label: `goose ${card}`, at: goose(card) });
/** @type {(view: FlockersView, flight: Flight, n: number) => string} */
const area = (view, { from, lands }, n) =>
  `${terrain(view.path[from + n])} [data-area="${lands[n]}"]`;
/** @type {(flight: Flight) => string} */
const stop = ({ lands, encounter }) => `${lands.at(-1)}${encounter ? ` (${encounter})` : ""}`;

/** Where a goose that cannot be seen is. @param {Zone} zone */
function hiding(zone) {
  if (zone.zone === "hand") return `[data-hand="${zone.seat}"] > g:last-child`;
  return pile(zone.zone === "discard" ? "discard" : "deck");
}

/** @param {Board} board @param {Flight} flight @param {FlockersView} view */
function drawFlight(board, flight, view) {
  const areas = flight.lands.map((_, n) => board.box(area(view, flight, n)));
  // Each area is crossed near its edge, so that its encounter can still be read.
  const points = areas.map(({ x, y, width }) => ({ x: x - width / 2 + 14, y }));
  const token = board.box(`[data-token="${view.seat}"]`);
  board.arrow([{ x: token.x + 12, y: token.y + 8 }, ...points]);
  const card = board.box(terrain(view.path[flight.to - 1]));
  board.tag({ x: card.x, y: card.y + card.height / 2 + 9 }, "may stop", 11).classList.add("stop");
}

/** @type {Presenter<FlockersMove, FlockersEffect, FlockersView>} */
export const flockers = {
  seatName,
  colours: TOKENS,
  fold: "[data-panel]",

  rules({ options }) {
    const refill = options.blind_draw ? "a face-up goose, or one from the deck" : "a face-up goose";
    const bust = options.bust_loses ? " and cannot win" : "";
    const tests = /** @type {string[]} */ (options.tie_break).map((test) => TIE_BREAKS[test]);
    const ties = tests.length ? `go to ${tests.join(", then to ")}` : "are shared";
    const eagle = options.eagle === "optional" ? ", if you let it" : "";
    return [
      `Fly furthest along the path. Each turn adds a goose to your V, but keep ${options.bust_at} and
        you are bust.`,
      `When someone reaches card ${options.track}, everyone else has
        one last turn. Ties ${ties}.`,
      `On your turn, add a goose from your hand to your V, use its actions if you like, and take
        ${refill}. End a turn with ${options.bust_at} birds and you are bust: you never move
        again${bust}.`,
      `A card's bonus is at its foot. It works while your V has that many birds of the card's own
        type.`,
      `Fly: read the terrain icons from your lead bird down one branch. Each must match an area of
        the next path card. Stop wherever you like along the way.`,
      `Navigate: add a terrain card to the path. Graze: discard a bird, and then any others that
        show the graze icon. Swap: exchange two of your birds. Lead: use your lead bird's actions.`,
      `Mind where you stop. A fox takes a bird of your choice. An eagle takes all your grey and
        yellow birds${eagle}. Wind blows you on one card. A decoy shuffles your V.`,
    ];
  },

  prompt(view, moves, chosen) {
    const verb = view.phase === "activate" && chosen.length ? moves[0].kind : view.phase;
    return PROMPTS[verb] ?? PROMPTS[view.phase];
  },

  paths(move, view) {
    const bonus = "use" in move && move.use === "bonus" ? " (bonus)" : "";
    const verb = { label: move.kind[0].toUpperCase() + move.kind.slice(1) + bonus };
    switch (move.kind) {
      case "play": {
        const { left, right } = view.flocks[view.player];
        const depth = { lead: 0, left: left.length + 1, right: right.length + 1 }[move.branch];
        const slot = `[data-branch="${move.branch}"][data-depth="${depth}"]`;
        return [
          [bird(move.card), { label: move.branch, at: `[data-panel="${view.player}"] ${slot}` }],
        ];
      }
      case "fly": {
        const card = { label: `path card ${move.to}`, at: terrain(view.path[move.to - 1]) };
        return [[verb, { ...card, confirm: true }, { label: `Stop on the ${stop(move)}` }]];
      }
      case "eagle":
        return [[{ label: move.discard ? "Give up the juveniles" : "Keep the juveniles" }]];
      case "drift":
        return [[{ label: `Drift to the ${stop(move)}` }]];
      case "navigate":
        return [[verb, { label: `terrain ${move.terrain}`, at: terrain(move.terrain) }]];
      case "graze":
        return [[verb, bird(move.card)]];
      case "swap":
        return [move.cards, move.cards.toReversed()].map((cards) => [verb, ...cards.map(bird)]);
      case "promote":
      case "shed":
      case "fox":
      case "take":
        return [[move.card ? bird(move.card) : { label: "the deck", at: pile("deck") }]];
      default:
        return [[verb]];
    }
  },

  preview(board, moves, _match, view) {
    for (const move of moves) if ("lands" in move) drawFlight(board, move, view);
  },

  recap() {},

  motions(effect) {
    if (effect.type === "fly") {
      const token = `[data-token="${effect.seat}"]`;
      return [{ from: token, to: token }];
    }
    if (effect.type === "terrain") {
      const card = terrain(effect.terrain);
      return [{ from: effect.from === "deck" ? pile("terrain_deck") : card, to: card }];
    }
    if (effect.type !== "card" || effect.why === "reshuffle") return [];
    const card = goose(effect.card);
    // A card is followed by its face where that shows, and by its hiding place where it does not.
    return [
      { from: card, to: card },
      { from: hiding(effect.from), to: effect.card ? card : hiding(effect.to) },
      ...(effect.to.zone === "discard"
        ? [{ from: card, to: pile("discard"), vanishes: true }]
        : []),
    ];
  },
};
