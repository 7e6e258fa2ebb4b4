export { Bot, Game, Match, State, simulate, Thinking } from "./core.js";
export type * from "./shapes.js";
