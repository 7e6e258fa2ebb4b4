export { Bot, Game, Match, Network, Search, State, simulate, Thinking } from "./core.js";
export type * from "./shapes.js";
