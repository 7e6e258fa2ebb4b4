// A match, who sits at it, and who may look at the screen.

import { Bot, Game, Match, Network } from "#core";
import { breathe } from "#dom";

/** @import { Settings } from "./types.js" */

const LEVEL = /^expert:level=(\d+)$/;
/** A level that would think for longer plays the best move that it has found by then. */
const PATIENCE_MS = 1000;

/** The level of a spec, if it is one of `expert`'s. @param {string | null} spec */
export const levelOf = (spec) => Number(LEVEL.exec(spec ?? "")?.[1] ?? 0);

export class Table {
  /** The networks that the page carries. @type {Settings["networks"]} */
  static networks = {};

  /** @param {string} spec */
  static bot(spec) {
    if (!Object.hasOwn(Table.networks, spec)) return new Bot(spec);
    const [file, settings] = Table.networks[spec];
    return new Network(Uint8Array.from(atob(file), (byte) => byte.charCodeAt(0))).bot(settings);
  }

  /** The person who has taken the device, where several share it and have secrets. */
  holder = -1;
  /** Whether the mover has accepted a warning in this turn. */
  warned = false;

  /** @param {Match} match @param {(string | null)[]} seats @param {string[]} names */
  constructor(match, seats, names) {
    this.match = match;
    this.game = match.game;
    const seat = (/** @type {number} */ n) => (n < seats.length ? seats[n] : "expert:level=1");
    this.seats = Array.from({ length: this.game.numPlayers() }, (_, n) => seat(n));
    this.bots = this.seats.map((spec) => (spec === null ? null : Table.bot(spec)));
    this.people = [...this.seats.keys()].filter((n) => this.seats[n] === null);
    this.names = this.seats.map((_, n) => names[n] ?? "");
    // Nothing is known of who played a finished game that does not say.
    if (!match.state.isTerminal()) this.record();
  }

  /** Writes who sits where into the match, and so into its saves. */
  record() {
    this.match.players = this.seats.map((spec, n) => spec ?? (this.names[n].trim() || "human"));
  }

  /** A new game with the same people's names. */
  again(seats = this.seats, game = this.game) {
    return new Table(new Match(game), seats, this.names);
  }

  /** The seats, with each level of `expert` moved so far if it can be. @param {number} shift */
  shifted(shift) {
    const moved = (/** @type {number} */ level) => Math.max(1, Math.min(level + shift, 10));
    return this.seats.map((spec) =>
      levelOf(spec) ? `expert:level=${moved(levelOf(spec))}` : spec,
    );
  }

  /** A saved game with its own players, or if it names none, with these. @param {Match} match */
  open(match) {
    const { players } = match;
    if (!players) return new Table(match, this.seats, this.names);
    const seats = players.map((player) => {
      try {
        return Table.bot(player) && player;
      } catch {
        return null;
      }
    });
    const names = players.map((player, n) => (seats[n] || player === "human" ? "" : player));
    return new Table(match, seats, names);
  }

  /** The game that this page was last showing, or else its first. @param {Settings} settings */
  static resume(settings) {
    try {
      const kept = JSON.parse(localStorage.getItem(settings.key) ?? "");
      return new Table(Match.fromJson(kept.match), kept.seats, kept.names);
    } catch {
      // Nothing is kept, or the browser allows no storage.
      const { game, options, start, seats, names } = settings;
      const match = start ? Match.fromJson(start) : new Match(new Game(game, options));
      return new Table(match, seats, names);
    }
  }

  /** Whether the browser took it. @param {Settings} settings */
  keep(settings) {
    try {
      const kept = { match: this.match.toJson(), seats: this.seats, names: this.names };
      localStorage.setItem(settings.key, JSON.stringify(kept));
      return true;
    } catch {
      return false;
    }
  }

  get mover() {
    return this.match.state.currentPlayer();
  }

  /** The seat whose view is on the screen, or null for a spectator's. */
  get viewer() {
    if (this.people.length === 1) return this.people[0];
    if (!this.people.includes(this.mover)) return null;
    return this.game.hasSecrets() && this.holder !== this.mover ? null : this.mover;
  }

  /** @param {number} action */
  play(action) {
    const { mover } = this;
    this.match.play(action);
    this.warned &&= this.mover === mover;
    if (this.mover !== this.holder) this.holder = -1;
  }

  canUndo() {
    return this.match.events().some((event) => this.people.includes(event.player));
  }

  /** Goes back to the last decision that a person made. */
  undo() {
    this.warned = false;
    do this.match.undo();
    while (!this.people.includes(this.mover));
    if (this.mover !== this.holder) this.holder = -1;
  }

  /** A chance outcome, for a save that has no dice of its own. */
  roll() {
    const outcomes = this.match.state.chanceOutcomes();
    let left = Math.random();
    for (const [outcome, probability] of outcomes) {
      left -= probability;
      if (left < 0) return outcome;
    }
    return outcomes[0][0];
  }

  /**
   * A bot's choice, made in slices between which the page stays alive. It is null if `wanted`
   * turns false first.
   * @param {Bot} bot
   * @param {() => boolean} wanted
   */
  async decide(bot, wanted) {
    const thinking = bot.think(this.match.state);
    const due = performance.now() + (levelOf(bot.spec) ? PATIENCE_MS : Infinity);
    try {
      do await breathe();
      while (wanted() && !thinking.run(0.008) && performance.now() < due);
      return wanted() ? thinking.best() : null;
    } finally {
      thinking.free();
    }
  }
}
