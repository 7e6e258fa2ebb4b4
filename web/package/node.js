// The entry point for Node, whose `fetch` reads no files.
import { readFileSync } from "node:fs";
import { initSync } from "./core.js";

initSync({ module: readFileSync(new URL("core_bg.wasm", import.meta.url)) });

export { Bot, Game, Match, Network, Search, State, simulate, Thinking } from "./core.js";
