// A match, who sits at it, and who may look at the screen.

import { Bot, Game, Match, Network } from "#core";

/** @import { Settings } from "./types.js" */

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

  /** @param {Match} match @param {(string | null)[]} seats */
  constructor(match, seats) {
    this.match = match;
    this.game = match.game;
    const seat = (/** @type {number} */ n) => (n < seats.length ? seats[n] : "expert:level=5");
    this.seats = Array.from({ length: this.game.numPlayers() }, (_, n) => seat(n));
    this.bots = this.seats.map((spec) => (spec === null ? null : Table.bot(spec)));
    this.people = [...this.seats.keys()].filter((n) => this.seats[n] === null);
  }

  /** @param {Settings} settings @param {(string | null)[]} seats */
  static fresh(settings, seats) {
    return new Table(new Match(new Game(settings.game, settings.options)), seats);
  }

  /** The game that this page was last showing, or else its first. @param {Settings} settings */
  static resume(settings) {
    try {
      const kept = JSON.parse(localStorage.getItem(settings.key) ?? "");
      return new Table(Match.fromJson(kept.match), kept.seats);
    } catch {
      // Nothing is kept, or the browser allows no storage.
      const { start, seats } = settings;
      return start ? new Table(Match.fromJson(start), seats) : Table.fresh(settings, seats);
    }
  }

  /** Whether the browser took it. @param {Settings} settings */
  keep(settings) {
    try {
      const kept = { match: this.match.toJson(), seats: this.seats };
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
    this.match.play(action);
    if (this.mover !== this.holder) this.holder = -1;
  }

  canUndo() {
    return this.match.events().some((event) => this.people.includes(event.player));
  }

  /** Goes back to the last decision that a person made. */
  undo() {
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
    // Unlike a timer, a message is not delayed, even in a tab that is out of sight.
    const { port1, port2 } = new MessageChannel();
    try {
      do {
        await new Promise((resolve) => {
          port1.onmessage = resolve;
          port2.postMessage(null);
        });
      } while (wanted() && !thinking.run(0.008));
      return wanted() ? thinking.best() : null;
    } finally {
      port1.close();
      thinking.free();
    }
  }
}
