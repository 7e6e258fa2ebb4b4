const byId = (id) => document.getElementById(id);
const { frames, parts, moves } = JSON.parse(byId("replay").textContent);
const list = byId("moves");
const end = moves.length;
let step = 0;
let timer = null;

// A part is markup, or a list of parts.
function markup(index) {
  const part = parts[index];
  return typeof part === "string" ? part : part.map(markup).join("");
}

const rows = [[null, "", "The start."], ...moves].map(([player, text, words], index) => {
  const row = document.createElement("li");
  row.title = text;
  for (const cell of [index, words]) {
    row.appendChild(document.createElement("span")).textContent = cell;
  }
  row.classList.toggle("chance", player === null || player < 0);
  row.addEventListener("click", () => go(index));
  return list.appendChild(row);
});

function show(target) {
  rows[step].removeAttribute("aria-current");
  step = Math.max(0, Math.min(end, target));
  const row = rows[step];
  row.setAttribute("aria-current", "step");
  byId("board").innerHTML = markup(frames[step]);
  byId("slider").value = step;
  byId("counter").textContent = `${step} / ${end}`;
  byId("first").disabled = byId("previous").disabled = step === 0;
  byId("next").disabled = byId("last").disabled = step === end;
  // Scroll the list alone: on a narrow screen, scrollIntoView would move the board out of sight.
  const least = row.offsetTop + 2 * row.offsetHeight - list.clientHeight;
  list.scrollTop = Math.min(Math.max(list.scrollTop, least), row.offsetTop - row.offsetHeight);
}

function pause() {
  clearInterval(timer);
  timer = null;
  byId("play").textContent = "Play";
}

function go(target) {
  pause();
  show(target);
}

function playOrPause() {
  if (timer !== null) return pause();
  if (step === end) show(0);
  byId("play").textContent = "Pause";
  timer = setInterval(() => {
    show(step + 1);
    if (step === end) pause();
  }, 600);
}

const commands = {
  first: () => go(0),
  previous: () => go(step - 1),
  next: () => go(step + 1),
  last: () => go(end),
  play: playOrPause,
};
for (const [id, command] of Object.entries(commands)) byId(id).addEventListener("click", command);
byId("slider").addEventListener("input", (event) => go(Number(event.target.value)));

const keys = {
  Home: "first",
  End: "last",
  " ": "play",
  ArrowLeft: "previous",
  ArrowUp: "previous",
  ArrowRight: "next",
  ArrowDown: "next",
};
document.addEventListener("keydown", (event) => {
  if (!(event.key in keys) || event.altKey || event.ctrlKey || event.metaKey) return;
  if (event.key === " " && event.target.matches("button")) return; // space presses that button
  event.preventDefault();
  commands[keys[event.key]]();
});

show(0);
