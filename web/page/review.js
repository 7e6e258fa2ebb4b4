// A finished game, stepped through with each seat's chances and mistakes.

import { svg } from "#board";
import { announce, breathe, byId, html, offer } from "#dom";

/** @import { Board } from "#board" */
/** @import { Match } from "#core" */
/** @import { Table } from "#table" */
/** @import { Judgement, Presenter } from "./types.js" */

const [WIDTH, HEIGHT, EDGE] = [300, 84, 6];
const VERDICTS = {
  inaccuracy: { words: "an inaccuracy", colour: "#d9a400" },
  mistake: { words: "a mistake", colour: "#e06a10" },
  blunder: { words: "a blunder", colour: "#c21f1f" },
};

export class Review {
  /** @type {Judgement[]} */
  judgements = [];
  /** The decision that is about to be made, or their number for the end of the game. */
  at = 0;

  /**
   * @param {Table} table
   * @param {Presenter} presenter
   * @param {(match: Match, viewer: number | null) => Board} draw Puts a position on the page.
   * @param {(match: Match) => void} leave Goes on playing from a match.
   */
  constructor(table, presenter, draw, leave) {
    this.table = table;
    this.presenter = presenter;
    this.draw = draw;
    this.leave = leave;
    this.events = table.match.events(null, 0, true);
  }

  /** Judges one step at a time, for as long as it is `wanted`. @param {() => boolean} wanted */
  async start(wanted) {
    for (const { index } of this.events) {
      announce("judging", "Reviewing…", `Step ${index + 1} of ${this.events.length}`);
      await breathe();
      if (!wanted()) return;
      this.judgements.push(...this.table.match.review(null, null, index, index + 1));
    }
    this.go(this.mistakes()[0] ?? 0);
  }

  /** Where people went wrong, or if only bots played, where they did. */
  mistakes() {
    const { people } = this.table;
    const counts = (/** @type {Judgement} */ { verdict, seat }) =>
      verdict && (!people.length || people.includes(seat));
    return [...this.judgements.keys()].filter((at) => counts(this.judgements[at]));
  }

  /** Each seat's chance before a decision, or its share of the win. @param {number} at */
  chances(at) {
    if (at < this.judgements.length) return this.judgements[at].chances;
    const [winners, { seats }] = [this.table.match.state.winners(), this.table];
    const drawn = seats.length > 1 ? 1 / seats.length : 0;
    return seats.map((_, n) => (winners.length ? +winners.includes(n) / winners.length : drawn));
  }

  /** @param {number} at */
  go(at) {
    const focused = document.activeElement?.textContent;
    this.at = Math.max(0, Math.min(at, this.judgements.length));
    const [judgement, match] = [this.judgements.at(this.at), this.table.match.clone()];
    while (judgement && match.events(null, judgement.index).length) match.undo();
    const board = this.draw(match, judgement?.seat ?? this.table.viewer);
    if (judgement) this.judge(judgement, match, board);
    else announce("reviewing", "The end", this.events.at(-1)?.ending);
    this.chart();
    this.list();

    board.find(".better, .played")?.scrollIntoView({ block: "nearest" });
    const [mistakes, plain] = [this.mistakes(), { primary: false }];
    const next = mistakes.find((at) => at > this.at) ?? mistakes.at(0);
    const stepping = { ...plain, repeats: true };
    offer("Back", () => this.go(this.at - 1), stepping);
    offer("Forward", () => this.go(this.at + 1), stepping);
    if (next !== undefined) offer("Next mistake", () => this.go(next), stepping);
    if (judgement) offer("Play on from here", () => this.leave(match));
    offer("Close", () => this.leave(this.table.match), plain);
    for (const button of byId("choices").querySelectorAll("button")) {
      if (button.textContent === focused) button.focus({ preventScroll: true });
    }
  }

  /** Tells what was played, and marks what was best. */
  judge(
    /** @type {Judgement} */ { index, seat, best, verdict, best_words },
    /** @type {Match} */ match,
    /** @type {Board} */ board,
  ) {
    const [{ words }] = this.table.match.events(seat, index, true);
    const place = `Move ${this.at + 1} of ${this.judgements.length}`;
    announce("reviewing", verdict ? `${place}: ${VERDICTS[verdict].words}` : place, words);
    byId("notice").textContent = verdict ? `Better: ${best_words}` : "";
    const shown = verdict ? best : this.judgements[this.at].text;
    const [view, move] = [match.view(seat), match.moves(seat).find(({ text }) => text === shown)];
    if (!move) return;
    this.presenter.preview(board, [move], match, view);
    for (const { at, round } of this.presenter.paths(move, view)[0]) {
      if (!at) continue;
      const { width, height, ...centre } = board.box(at);
      const box = { x: -width / 2, y: -height / 2, width, height, rx: round ? width / 2 : 8 };
      board.put(centre, svg("rect", { ...box, class: verdict ? "better" : "played" }));
    }
  }

  chart() {
    const { judgements, presenter, table } = this;
    const x = (/** @type {number} */ at) =>
      EDGE + (at * (WIDTH - 2 * EDGE)) / (judgements.length || 1);
    /** @type {(at: number, seat: number) => number} */
    const y = (at, seat) => EDGE + (1 - this.chances(at)[seat]) * (HEIGHT - 2 * EDGE);
    const places = [...judgements.keys(), judgements.length];
    const lines = table.seats.map((_, seat) => {
      const points = places.map((at) => `${x(at)},${y(at, seat)}`).join(" ");
      return svg("polyline", { points, stroke: presenter.colours[seat] });
    });
    const marks = judgements.flatMap(({ seat, verdict }, at) =>
      verdict
        ? svg("circle", { cx: x(at), cy: y(at, seat), r: 4, fill: VERDICTS[verdict].colour })
        : [],
    );
    const now = svg("path", { d: `M${x(this.at)} 0V${HEIGHT}`, class: "now" });
    const about = {
      viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
      role: "img",
      "aria-label": "Each seat's chances",
    };
    const chart = svg("svg", about, now, ...lines, ...marks);
    chart.onclick = ({ clientX }) => {
      const { left, width } = chart.getBoundingClientRect();
      const along = (((clientX - left) / width) * WIDTH - EDGE) / (WIDTH - 2 * EDGE);
      this.go(Math.round(along * judgements.length));
    };
    const key = this.chances(this.at).map((chance, seat) => {
      const swatch = html("i");
      swatch.style.background = presenter.colours[seat];
      return html("span", swatch, `${presenter.seatName(seat)} ${Math.round(100 * chance)}%`);
    });
    byId("chart").replaceChildren(chart, html("p", ...key));
  }

  /** Every seat's mistakes, in place of the log. */
  list() {
    const rows = this.judgements.flatMap(({ seat, verdict }, at) => {
      if (!verdict) return [];
      const button = html(
        "button",
        `Move ${at + 1}: ${verdict} by ${this.presenter.seatName(seat)}`,
      );
      button.style.borderLeftColor = VERDICTS[verdict].colour;
      button.setAttribute("aria-current", `${at === this.at}`);
      button.onclick = () => this.go(at);
      return html("li", button);
    });
    byId("log").replaceChildren(...(rows.length ? rows : [html("li", "No mistake was found.")]));
  }
}
