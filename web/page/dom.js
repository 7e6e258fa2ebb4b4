// The parts of the document that the game and its review both write to.

export const byId = (/** @type {string} */ id) =>
  /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} name @param {(Node | string)[]} children */
export function html(name, ...children) {
  const element = document.createElement(name);
  element.append(...children);
  return element;
}

/** @param {string} state @param {string} headline @param {string} prompt */
export function announce(state, headline, prompt = "") {
  document.body.dataset.state = state;
  byId("headline").textContent = headline;
  byId("prompt").textContent = prompt;
  byId("hint").toggleAttribute("disabled", state !== "choosing");
}

/** Adds a button under the prompt. @param {string} label @param {() => void} action */
export function offer(label, action, { primary = true, repeats = false, place = "choices" } = {}) {
  const button = html("button", label);
  button.classList.toggle("primary", primary);
  // The second click of a double click must not lift a curtain, or accept a warning.
  button.onclick = (event) => void ((repeats || event.detail < 2) && action());
  byId(place).append(button);
}

/** Lets the page draw and answer. Unlike a timer, a message is not delayed in a hidden tab. */
export function breathe() {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(null);
  });
}
