// The page: it draws the table, asks people and bots for their moves, and serves the menu.

import { Board } from "#board";
import { Chooser, moveFocus } from "#chooser";
import init, { Bot, Game, Match } from "#core";
import { announce, byId, html, offer } from "#dom";
import { ducks } from "#ducks";
import { flockers } from "#flockers";
import { Review } from "#review";
import { seeds } from "#seeds";
import { levelOf, Table } from "#table";

/** @import { Effect, Move, Presenter, Settings } from "./types.js" */

const HINT = "expert:seconds=0.7";
const LEVELS = Array.from({ length: 10 }, (_, n) => `expert:level=${n + 1}`);
const LOGGED_EVENTS = 80;
const PAUSE_MS = 350;

const dialog = (/** @type {string} */ id) => /** @type {HTMLDialogElement} */ (byId(id));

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
/** @type {Review | null} */
let review = null;
let usesKeys = false;

/** @param {string | null} spec */
function playerName(spec) {
  return levelOf(spec) ? `Computer, level ${levelOf(spec)}` : (spec ?? "Person");
}

/** @param {number} seat */
function seatName(seat) {
  return (table.seats[seat] === null && table.names[seat].trim()) || presenter.seatName(seat);
}

/** Puts a position on the page, with nothing to choose. @param {Match} match @param {number | null} viewer */
function drawBoard(match, viewer) {
  board = new Board(match.toSvg(viewer, narrow.matches));
  byId("board").replaceChildren(board.root);
  const { width, height } = board.root.viewBox.baseVal;
  const part = presenter.fold ? board.box(presenter.fold) : { y: height, height: 0 };
  for (const [name, size] of Object.entries({ width, height, fold: part.y + part.height / 2 })) {
    byId("board").style.setProperty(`--${name}`, `${Math.round(size)}`);
  }
  for (const id of ["choices", "shortcut", "chart", "notice"]) byId(id).replaceChildren();
  return board;
}

/** Draws everything from the viewer's seat alone, and gives the effects of the latest events. */
function draw() {
  const { match, viewer } = table;
  drawBoard(match, viewer);
  const steps = match.events();
  const events = match.events(viewer, Math.max(0, steps.length - LOGGED_EVENTS), true);
  // The first deal is left out, and so are the sealed picks that a roll has since told.
  const first = steps.findIndex(({ player }) => player >= 0);
  const opened = steps.findLastIndex(({ revealed }) => revealed);
  const told = events.filter(
    ({ index }) => first >= 0 && index >= first && (steps[index].text !== "?" || index > opened),
  );
  byId("log").replaceChildren(...told.map(({ words = "" }) => html("li", words)).reverse());
  byId("undo").toggleAttribute("disabled", !table.canUndo());
  byId("goal").classList.toggle("read", table.canUndo());
  return events.flatMap((event) => event.effects ?? []);
}

/** Shows the table, and goes on to whatever comes next. @param {Effect[]} moved To animate. */
async function show(moved = []) {
  const now = ++drawing;
  const wanted = () => now === drawing;
  const motions = still.matches ? [] : moved.flatMap((effect) => presenter.motions(effect));
  const arrive = board?.depart(motions);
  const [recent, { mover, match }] = [draw(), table];
  chooser = review = null;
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
    const name = seatName(mover);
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
  const headline = people.length === 1 ? "Your move" : `${seatName(mover)}, your move`;
  chooser = new Chooser(
    board,
    byId("choices"),
    paths,
    (weighed, { chosen, armed }) => {
      if (!chooser) return;
      board.marks.replaceChildren();
      presenter.recap(board, recent);
      presenter.preview(board, weighed, match, view);
      const again = `Choose “${armed.at(-1)?.label}” to confirm, or try another.`;
      const prompt = armed.length ? again : presenter.prompt(view, weighed, chosen);
      if (prompt !== byId("prompt").textContent) announce("choosing", headline, prompt);
    },
    (move) => (move.warning && !table.warned ? warn(move) : play(move.id)),
  );
  chooser.reset();
  const shortcut = presenter.shortcut?.(view);
  if (shortcut) {
    const game = new Game(settings.game, { ...table.game.options, ...shortcut.options });
    const start = () => seat(table.again(table.seats, game));
    offer(shortcut.label, start, { primary: false, place: "shortcut" });
  }
  board.targets.firstElementChild?.scrollIntoView({ block: "nearest" });
}

/** Asks before a move that puts the mover out of the game. @param {Move} move */
function warn(move) {
  chooser = null;
  board.targets.replaceChildren();
  byId("choices").replaceChildren();
  announce("choosing", "Are you sure?", move.warning);
  byId("hint").toggleAttribute("disabled", true);
  offer("Choose again", () => show(), { primary: false });
  offer("Go ahead", () => {
    table.warned = true;
    play(move.id);
  });
}

function finish() {
  const { match, people, seats } = table;
  const winners = match.state.winners();
  const names = winners.map(seatName).join(" and ");
  let headline = winners.length > 1 ? `${names} share the win` : `${names || "Nobody"} wins`;
  if (people.length === 1 && `${winners}` === `${people}`) headline = "You win!";
  const [last] = match.events(table.viewer, Math.max(0, match.events().length - 1), true);
  announce("over", headline, last?.ending);
  const shifts = [1, -1].filter((shift) => `${table.shifted(shift)}` !== `${seats}`);
  const goesUp = shifts.includes(1) && winners.some((seat) => people.includes(seat));
  offer("Play again", () => seat(table.again()), { primary: !goesUp });
  for (const shift of shifts) {
    const next = table.shifted(shift);
    const level = levelOf(next.find((spec, n) => spec !== seats[n]) ?? null);
    const label = `${shift > 0 ? "Harder" : "Easier"}: level ${level}`;
    offer(label, () => seat(table.again(next)), { primary: goesUp && shift > 0 });
  }
  offer("Review the game", startReview, { primary: false });
}

function startReview() {
  const now = ++drawing;
  byId("choices").replaceChildren();
  const leave = (/** @type {Match} */ match) => seat(new Table(match, table.seats, table.names));
  review = new Review(table, presenter, drawBoard, leave);
  review.start(() => now === drawing);
}

/** @param {Table} next */
function seat(next) {
  table = next;
  const { people, seats } = table;
  const rules = presenter.rules(table.game);
  byId("rules-text").replaceChildren(...rules.map((text) => html("p", text)));
  const you = people.length === 1 ? `You are ${presenter.seatName(people[0])}. ` : "";
  byId("goal").textContent = you + rules[0];
  const players = seats.map((spec, seat) => {
    const name = spec === null && people.length === 1 ? "You" : playerName(spec);
    return html("li", `${presenter.seatName(seat)}: ${name}`, ...(spec ? [] : [nameField(seat)]));
  });
  byId("players").replaceChildren(...players);
  show();
}

/** @param {number} seat */
function nameField(seat) {
  const field = Object.assign(document.createElement("input"), {
    value: table.names[seat],
    placeholder: "Name, for saves",
    maxLength: 60,
    ariaLabel: `Name of ${presenter.seatName(seat)}'s player`,
  });
  field.oninput = () => {
    table.names[seat] = field.value.toWellFormed();
    table.record();
    table.keep(settings);
  };
  return field;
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
  const caveat = table.match.noteHint(action, table.mover);
  table.keep(settings);
  byId("notice").textContent = `Hint: ${asked.suggest(action)}${caveat && `. ${caveat}`}`;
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
  seat(table.again(seats, new Game(settings.game, settings.options)));
};

byId("save").onclick = () => {
  const href = URL.createObjectURL(new Blob([table.match.toJson()], { type: "application/json" }));
  // The time tells a person's saves apart, and a random word tells them from other people's.
  const time = new Date().toISOString().slice(0, 19).replace("T", "-").replaceAll(":", "");
  const download = `wingbeat-${settings.game}-${time}-${Math.random().toString(36).slice(2, 7)}.json`;
  Object.assign(html("a"), { href, download }).click();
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
    seat(table.open(match));
  } catch (error) {
    const { message } = /** @type {Error} */ (error);
    byId("notice").textContent = `Cannot open ${file.name}: ${message}`;
  }
  picker.value = "";
};

const isReviewing = () => document.body.dataset.state === "reviewing";
/** @type {Record<string, (() => void) | undefined>} */
const keys = {
  ArrowLeft: () => (isReviewing() ? review?.go(review.at - 1) : moveFocus(-1, 0)),
  ArrowRight: () => (isReviewing() ? review?.go(review.at + 1) : moveFocus(1, 0)),
  ArrowUp: () => moveFocus(0, -1),
  ArrowDown: () => moveFocus(0, 1),
  Escape: () => chooser?.reset(),
  h: () => byId("hint").click(),
  u: () => byId("undo").click(),
};
addEventListener("keydown", (event) => {
  usesKeys = true;
  if (
    event.altKey ||
    event.ctrlKey ||
    event.metaKey ||
    document.querySelector("dialog[open], #players input:focus")
  )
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
narrow.onchange = () => (isReviewing() ? review?.go(review.at) : show());

seat(table);
