// The entry point for browsers. It fetches the module from beside this file.
import init from "./core.js";

await init({ module_or_path: new URL("core_bg.wasm", import.meta.url) });

export { Bot, Game, Match, Network, Search, State, simulate, Thinking } from "./core.js";
