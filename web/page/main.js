// The page: it draws the table, asks people and bots for their moves, and serves the menu.

import { Board } from "#board";
import { Chooser, moveFocus } from "#chooser";
import init, { Bot, Match } from "#core";
import { ducks } from "#ducks";
import { flockers } from "#flockers";
import { seeds } from "#seeds";
import { Table } from "#table";

/** @import { Effect, Presenter, Settings } from "./types.js" */

const HINT = "expert:seconds=0.7";
const LEVELS = Array.from({ length: 10 }, (_, n) => `expert:level=${n + 1}`);
const LOGGED_EVENTS = 80;
const PAUSE_MS = 350;

const byId = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
const dialog = (/** @type {string} */ id) => /** @type {HTMLDialogElement} */ (byId(id));

/** @param {string} name @param {(Node | string)[]} children */
function html(name, ...children) {
  const element = document.createElement(name);
  element.append(...children);
  return element;
}

const packed = Uint8Array.from(atob(byId("module").textContent), (byte) => byte.charCodeAt(0));
const unpacked = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
await init({ module_or_path: await new Response(unpacked).arrayBuffer() });

/** @type {Settings} */
const settings = JSON.parse(byId("settings").textContent);
const presenter = /** @type {Presenter} */ ({ ducks, seeds, flockers }[settings.game]);
const narrow = matchMedia("(max-width: 760px)");
const still = matchMedia("(prefers-reduced-motion: reduce)");

Table.networks = settings.networks;
let table = Table.resume(settings);
/** @type {Board} */
let board;
/** @type {Chooser | null} */
let chooser = null;
/** Goes up at each redrawing, so that work which was begun for an earlier one stops. */
let drawing = 0;
let usesKeys = false;

/** @param {string} state @param {string} headline @param {string} prompt */
function announce(state, headline, prompt = "") {
  document.body.dataset.state = state;
  byId("headline").textContent = headline;
  byId("prompt").textContent = prompt;
  byId("hint").toggleAttribute("disabled", state !== "choosing");
}

/** @param {string} label @param {() => void} action */
function offer(label, action) {
  const button = html("button", label);
  button.className = "primary";
  // The second click of a double click must not lift the next person's curtain.
  button.onclick = (event) => void (event.detail < 2 && action());
  byId("choices").append(button);
}

/** @param {string | null} spec */
function playerName(spec) {
  return spec === null ? "Person" : spec.replace(/^expert:level=(\d+)$/, "Computer, level $1");
}

/** Draws everything from the viewer's seat alone, and gives the effects of the latest events. */
function draw() {
  const { match, viewer, people } = table;
  board = new Board(match.toSvg(viewer, narrow.matches));
  for (const side of ["width", "height"]) {
    byId("board").style.setProperty(`--${side}`, board.root.getAttribute(side));
  }
  byId("board").replaceChildren(board.root);
  const players = table.seats.map((spec, seat) => {
    const name = spec === null && people.length === 1 ? "You" : playerName(spec);
    return html("li", `${presenter.seatName(seat)}: ${name}`);
  });
  byId("players").replaceChildren(...players);
  const events = match.events(viewer, Math.max(0, match.events().length - LOGGED_EVENTS), true);
  const lines = events.flatMap((event) => presenter.tell(event) ?? []).reverse();
  byId("log").replaceChildren(...lines.map((line) => html("li", line)));
  byId("choices").replaceChildren();
  byId("undo").toggleAttribute("disabled", !table.canUndo());
  return events.flatMap((event) => event.effects ?? []);
}

/** Shows the table, and goes on to whatever comes next. @param {Effect[]} moved To animate. */
async function show(moved = []) {
  const now = ++drawing;
  const wanted = () => now === drawing;
  const motions = still.matches ? [] : moved.flatMap((effect) => presenter.motions(effect));
  const arrive = board?.depart(motions);
  const [recent, { mover, match }] = [draw(), table];
  chooser = null;
  const kept = table.keep(settings);
  byId("notice").textContent = kept ? "" : "A reload will lose this game. Use Save.";
  announce("moving", byId("headline").textContent);
  await arrive?.(board);
  if (!wanted()) return;
  presenter.recap(board, recent);

  const bot = table.bots[mover];
  if (match.state.isTerminal()) finish();
  else if (mover < 0) play(table.roll());
  else if (bot) {
    announce("thinking", `${presenter.seatName(mover)} is thinking…`);
    const pause = new Promise((resolve) => setTimeout(resolve, still.matches ? 0 : PAUSE_MS));
    const [action] = await Promise.all([table.decide(bot, wanted), pause]);
    if (action !== null && wanted()) play(action);
  } else if (table.viewer === mover) ask(recent);
  else {
    const name = presenter.seatName(mover);
    announce("passing", `Pass to ${name}`, "Nothing secret is showing. Everyone else, look away.");
    offer(`I am ${name}`, () => {
      table.holder = mover;
      show();
    });
  }
  if (wanted()) refocus();
}

/** @param {number} action */
function play(action) {
  const since = table.match.events().length;
  table.play(action);
  show(table.match.events(table.viewer, since, true).flatMap((event) => event.effects ?? []));
}

/** Lets the viewer choose a move. @param {Effect[]} recent */
function ask(recent) {
  const { match, mover, people } = table;
  const [view, moves] = [match.view(mover), match.moves(mover)];
  const paths = moves.flatMap((move) =>
    presenter.paths(move, view).map((steps) => ({ move, steps })),
  );
  const headline = people.length === 1 ? "Your move" : `${presenter.seatName(mover)}, your move`;
  chooser = new Chooser(
    board,
    byId("choices"),
    paths,
    (weighed, { chosen, armed }) => {
      board.marks.replaceChildren();
      presenter.recap(board, recent);
      presenter.preview(board, weighed, match, view);
      const again = `Choose “${armed.at(-1)?.label}” to confirm, or try another.`;
      const prompt = armed.length ? again : presenter.prompt(view, weighed, chosen);
      if (prompt !== byId("prompt").textContent) announce("choosing", headline, prompt);
    },
    (move) => play(move.id),
  );
  chooser.reset();
  board.targets.firstElementChild?.scrollIntoView({ block: "nearest" });
}

function finish() {
  const winners = table.match.state.winners();
  const names = winners.map((seat) => presenter.seatName(seat)).join(" and ");
  let headline = winners.length > 1 ? `${names} share the win` : `${names || "Nobody"} wins`;
  if (table.people.length === 1 && `${winners}` === `${table.people}`) headline = "You win!";
  const limit = table.match.state.isTruncated() ? "The game has reached its turn limit. " : "";
  const scores = table.match.state
    .scores()
    .map((n, seat) => `${presenter.seatName(seat)} has ${n}`);
  announce("over", headline, `${limit}${scores.join(", ")}.`);
  offer("Play again", () => seat(Table.fresh(settings, table.seats)));
}

/** @param {Table} next */
function seat(next) {
  table = next;
  const paragraphs = presenter.rules(table.game).map((text) => html("p", text));
  byId("rules-text").replaceChildren(...paragraphs);
  show();
}

/** Redrawing drops the focus, so a keyboard's user is given the likeliest next control. */
function refocus() {
  if (!usesKeys || document.activeElement !== document.body) return;
  const next = document.querySelector("[data-step=next], #choices button");
  /** @type {HTMLElement | null} */ (next)?.focus();
}

byId("hint").onclick = async () => {
  const asked = chooser;
  byId("notice").textContent = "Thinking of a hint…";
  byId("hint").toggleAttribute("disabled", true);
  const action = await table.decide(new Bot(HINT), () => chooser === asked);
  if (action === null || !asked) return;
  byId("notice").textContent = `Hint: ${asked.suggest(action)}`;
  byId("hint").toggleAttribute("disabled", false);
  const marked = document.querySelector("[data-step=next][aria-pressed=true]");
  if (usesKeys) /** @type {HTMLElement | null} */ (marked)?.focus();
};

byId("undo").onclick = () => {
  table.undo();
  show();
};

byId("show-rules").onclick = () => dialog("rules").showModal();

byId("new").onclick = () => {
  const specs = new Set([null, ...LEVELS, ...settings.seats]);
  const rows = settings.seats.map((given, n) => {
    const now = n < table.seats.length ? table.seats[n] : given;
    const options = [...specs].map((s) => new Option(playerName(s), s ?? "", false, s === now));
    return html("label", presenter.seatName(n), html("select", ...options));
  });
  byId("seats").replaceChildren(...rows);
  dialog("setup").showModal();
};

byId("start").onclick = () => {
  const seats = [...byId("seats").querySelectorAll("select")].map(({ value }) => value || null);
  seat(Table.fresh(settings, seats));
};

byId("save").onclick = () => {
  const href = URL.createObjectURL(new Blob([table.match.toJson()], { type: "application/json" }));
  Object.assign(html("a"), { href, download: `wingbeat-${settings.game}.json` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
};

const picker = /** @type {HTMLInputElement} */ (byId("file"));
byId("open").onclick = () => picker.click();
picker.onchange = async () => {
  const file = picker.files?.[0];
  if (!file) return;
  try {
    if (file.size > 2 ** 26) throw new Error("it is too large to be a save");
    const match = Match.fromJson(await file.text());
    if (match.game.name !== settings.game) throw new Error(`it is a game of ${match.game.name}`);
    seat(new Table(match, table.seats));
  } catch (error) {
    const { message } = /** @type {Error} */ (error);
    byId("notice").textContent = `Cannot open ${file.name}: ${message}`;
  }
  picker.value = "";
};

/** @type {Record<string, (() => void) | undefined>} */
const keys = {
  ArrowLeft: () => moveFocus(-1, 0),
  ArrowRight: () => moveFocus(1, 0),
  ArrowUp: () => moveFocus(0, -1),
  ArrowDown: () => moveFocus(0, 1),
  Escape: () => chooser?.reset(),
  h: () => byId("hint").click(),
  u: () => byId("undo").click(),
};
addEventListener("keydown", (event) => {
  usesKeys = true;
  if (event.altKey || event.ctrlKey || event.metaKey || document.querySelector("dialog[open]"))
    return;
  const command = keys[event.key] ?? keys[event.key.toLowerCase()];
  if (command) event.preventDefault();
  command?.();
  refocus();
});
addEventListener("pointerdown", () => {
  usesKeys = false;
});
// Such as a bot that refuses the game of an opened save.
addEventListener("unhandledrejection", ({ reason }) => {
  byId("notice").textContent = reason.message;
});
narrow.onchange = () => show();

seat(table);
