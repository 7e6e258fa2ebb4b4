export { Bot, Game, Match, Network, Search, State, simulate, Thinking } from "./classes.js";
export type * from "./shapes.js";
