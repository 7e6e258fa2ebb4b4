// The picture that the core draws, with marks, targets and moving pieces laid over it.

/** @import { Motion } from "./types.js" */
/** @typedef {{ x: number, y: number }} Point */

/** Those of the seats' tokens in the pictures. */
export const TOKENS = ["#d23f31", "#2563c9", "#f0a020", "#8445b5", "#0f8570"];
const INK = "#10222e";
const MOTION_MS = 520;

/**
 * @param {string} name
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
export function svg(name, attributes = {}, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, `${value}`);
  element.append(...children);
  return element;
}

export class Board {
  /** @param {string} markup */
  constructor(markup) {
    const parsed = document.createRange().createContextualFragment(markup).firstElementChild;
    this.root = /** @type {SVGSVGElement} */ (parsed);
    // An image's children are hidden from screen readers, and this one has buttons.
    this.root.setAttribute("role", "group");
    this.marks = this.root.appendChild(svg("g", { class: "marks" }));
    this.targets = this.root.appendChild(svg("g"));
  }

  /** @param {string} selector */
  find(selector) {
    return /** @type {SVGGraphicsElement | null} */ (this.root.querySelector(selector));
  }

  /** From an element's own units to the picture's. @param {SVGGraphicsElement} element */
  matrix(element) {
    const [outer, inner] = [this.root, element].map((e) =>
      DOMMatrix.fromMatrix(e.getScreenCTM() ?? {}),
    );
    return outer.inverse().multiply(inner);
  }

  /** The centre and size of a part, in the picture's units. @param {string} selector */
  box(selector) {
    const element = this.find(selector);
    if (!element) throw new Error(`the picture has no ${selector}`);
    const [own, matrix] = [element.getBBox(), this.matrix(element)];
    const { x, y } = matrix.transformPoint({ x: own.x + own.width / 2, y: own.y + own.height / 2 });
    const scale = Math.hypot(matrix.a, matrix.b);
    return { x, y, width: own.width * scale, height: own.height * scale };
  }

  /** A part's likeness, centred on the origin, to be drawn elsewhere. @param {string} selector */
  likeness(selector) {
    const { x, y } = this.box(selector);
    const part = /** @type {SVGGraphicsElement} */ (this.find(selector));
    const transform = `${new DOMMatrix().translate(-x, -y).multiply(this.matrix(part))}`;
    const copy = svg(
      "g",
      { transform },
      ...[...part.children].map((child) => child.cloneNode(true)),
    );
    for (const title of copy.querySelectorAll("title")) title.remove();
    return copy;
  }

  /** Lays marks at a point. @param {Point} point @param {SVGElement[]} marks */
  put({ x, y }, ...marks) {
    return this.marks.appendChild(svg("g", { transform: `translate(${x} ${y})` }, ...marks));
  }

  /** Words on a dark pill. @param {Point} point @param {string} words */
  tag(point, words, size = 12) {
    const [width, height] = [(words.length * 0.62 + 0.9) * size, 1.55 * size];
    const pill = { x: -width / 2, y: -height / 2, width, height, rx: height / 2 };
    const font = { "font-size": size, "font-weight": "bold", "text-anchor": "middle" };
    return this.put(
      point,
      svg("rect", { ...pill, fill: INK, stroke: "#fff" }),
      svg("text", { ...font, y: 0.36 * size, fill: "#fff" }, words),
    );
  }

  /** A line through points, whose arrowhead stops `gap` short. @param {Point[]} points */
  arrow(points, { gap = 0, faint = false } = {}) {
    const [from, to] = points.slice(-2);
    const angle = Math.atan2(to.y - from.y, to.x - from.x);
    /** @type {(back: number, turn: number) => string} */
    const near = (back, turn) => {
      const x = to.x - gap * Math.cos(angle) - back * Math.cos(angle + turn);
      return `${x} ${to.y - gap * Math.sin(angle) - back * Math.sin(angle + turn)}`;
    };
    const shaft = [...points.slice(0, -1).map(({ x, y }) => `${x} ${y}`), near(0, 0)].join("L");
    const d = `M${shaft}M${near(9, 0.55)}L${near(0, 0)}L${near(9, -0.55)}`;
    const line = svg("path", { d, stroke: INK, "stroke-width": faint ? 2 : 2.8 });
    const edge = faint ? [] : [svg("path", { d, stroke: "#fff", "stroke-width": 5.5 })];
    const style = { class: "arrow", fill: "none", opacity: faint ? 0.35 : 1 };
    this.marks.append(svg("g", style, ...edge, line));
  }

  /**
   * Notes where pieces are, while this picture is still on the page. What it gives moves them to
   * their places in the next picture.
   * @param {Motion[]} motions
   * @returns {(next: Board) => Promise<unknown>}
   */
  depart(motions) {
    // A piece sets out from the first of its places that this picture has.
    const starts = motions
      .filter(({ from }) => this.find(from))
      .filter((one, n, all) => one.vanishes || all.findIndex(({ to }) => to === one.to) === n)
      .map((motion) => ({
        ...motion,
        start: this.box(motion.from),
        old: this.likeness(motion.from),
      }));
    return (next) => {
      const flights = starts.map(async ({ to, vanishes, start, old }) => {
        const [piece, opacity] = [next.find(to), vanishes ? 0 : 1];
        if (!piece) return;
        const end = next.box(to);
        const flying = svg("g", { class: "flying" }, vanishes ? old : next.likeness(to));
        if (!vanishes) piece.style.visibility = "hidden";
        await next.root.appendChild(flying).animate(
          [
            { transform: `translate(${start.x}px, ${start.y}px)`, opacity: 1 },
            { transform: `translate(${end.x}px, ${end.y}px)`, opacity },
          ],
          { duration: MOTION_MS, easing: "ease-in-out" },
        ).finished;
        flying.remove();
        piece.style.visibility = "";
      });
      return Promise.allSettled(flights);
    };
  }
}
