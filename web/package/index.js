// The module comes as text in a script, which every bundler follows and which needs no `await`.
import { initSync } from "./core.js";
import encoded from "./module.js";

const text = atob(encoded);
const module = new Uint8Array(text.length);
for (let at = 0; at < text.length; at++) module[at] = text.charCodeAt(at);
initSync({ module });

export { Bot, Game, Match, Network, Search, State, simulate, Thinking } from "./core.js";
