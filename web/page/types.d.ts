import type { Board } from "#board";
import type { Game, Match } from "#core";
import type { Effect, Move, Options, View } from "../package/shapes.js";

export type * from "../package/shapes.js";

/** What the page's maker chose. A seat is a bot's spec, or null for a person. */
export interface Settings {
  game: string;
  options: Record<string, unknown>;
  seats: (string | null)[];
  /** By seat, the name of a person who has one. */
  names: string[];
  /** By spec: a network's file in base 64, and its search's settings. */
  networks: Record<string, [string, string]>;
  /** The first game, as a save, if it is not to be a random one. */
  start: string | null;
  /** Tells this page's game in progress from that of any other. */
  key: string;
}

/** One click toward a move: on the part of the picture that `at` selects, or else on a button. */
export interface Step {
  label: string;
  at?: string;
  round?: boolean;
  /** A finger cannot hover, so its first tap only shows the preview. */
  confirm?: boolean;
}

/** A piece's journey: where it was in the old picture, and what it is in the new one. */
export interface Motion {
  from: string;
  to: string;
  /** It has gone into a pile, and `to` is that pile. */
  vanishes?: boolean;
}

/** How one game is shown and clicked. It is told the moves and their effects, and holds no rule. */
export interface Presenter<M = Move, E = Effect, V = View> {
  /** The rules for people, a paragraph each. The first is the goal. */
  rules(game: Game): string[];
  seatName(seat: number): string;
  /** By seat, for a chart. */
  colours: string[];
  /** The last part of a tall picture that a phone must show without scrolling. */
  fold?: string;
  /** A way to skip what the mover is asked, by starting again with other options. */
  shortcut?(view: V): { label: string; options: Options } | null;
  /** What the mover is to do, after the steps that are already chosen. */
  prompt(view: V, moves: M[], chosen: Step[]): string;
  /** Each series of clicks that makes this move. */
  paths(move: M, view: V): Step[][];
  /** Marks on the board what these moves, which are under consideration, would do. */
  preview(board: Board, moves: M[], match: Match, view: V): void;
  /** Marks on the board what the latest events did. */
  recap(board: Board, effects: E[]): void;
  motions(effect: E): Motion[];
}
