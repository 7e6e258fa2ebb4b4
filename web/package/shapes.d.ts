// The plain objects that calls give. Their keys are the same in every binding, and the manual's
// interface.md and observations.md say what they mean. Later releases may add keys and kinds.

export type GameName = "ducks" | "seeds" | "flockers";
export type Options = Record<string, unknown>;

/** What every refusal throws. */
export interface WingbeatError extends Error {
  name: "WingbeatError";
  /** A stable word, such as "illegal", "not_your_turn", "stale" or "bad_option". */
  code: string;
}

export interface Results {
  games: number;
  steps: number;
  /** By seat, with a shared win split. */
  wins: number[];
  truncated: number;
  noWinner: number;
}

export interface Analysis {
  values: number[];
  actions: {
    action: number;
    text: string;
    probability: number;
    value: number | null;
    visits: number;
  }[];
}

/** A logit for each action, and a value for each seat, counted from the observer. */
export type Evaluate = (
  observation: Uint8Array,
  mask: Uint8Array,
) => { logits: ArrayLike<number>; values: ArrayLike<number> };

export interface Event<E = Effect> {
  index: number;
  /** The seat that acted, or -1 for chance. */
  player: number;
  text: string;
  revealed?: (string | null)[];
  effects?: E[];
  /** With the effects: the step in plain sentences. */
  words?: string;
  /** On the step that ends the game: the last of those, which say why and who won. */
  ending?: string;
}

/** One decision of a review. */
export interface Judgement {
  index: number;
  seat: number;
  text: string;
  best: string;
  loss: number;
  verdict: "inaccuracy" | "mistake" | "blunder" | null;
  best_words: string;
  chances: number[];
}

/** One part of an observation. */
export interface Field {
  name: string;
  offset: number;
  shape: number[];
  high: number;
}

export type View = DucksView | SeedsView | FlockersView;
export type Move = DucksMove | SeedsMove | FlockersMove;
export type Effect = DucksEffect | SeedsEffect | FlockersEffect;
export type Components = DucksComponents | SeedsComponents | FlockersComponents;

interface CommonView {
  seat: number | null;
  player: number;
  legal: string[];
  scores: number[];
  winners: number[];
  truncated: boolean;
}

interface CommonMove {
  id: number;
  text: string;
  /** What to tell a person first, if the move puts them out of the game. */
  warning?: string;
}

/** The new value of each other key of the view that changed. */
export type Status<V> = { type: "status" } & Partial<V>;

// Feed the Ducks

export interface DucksView extends CommonView {
  game: "ducks";
  phase: "setup" | "breadcrumb" | "winner" | "over";
  turns: number;
  ducks: string[][];
  breadcrumb: string | null;
  barred: string[];
  finishers: number[];
}

export type DucksMove = CommonMove &
  (
    | { kind: "place"; seat: number; cell: string }
    | { kind: "breadcrumb"; cell: string }
    | { kind: "winner"; seat: number }
  );

export type DucksEffect =
  | { type: "place"; seat: number; cell: string }
  | { type: "breadcrumb"; cell: string }
  | { type: "slide"; seat: number; from: string; to: string }
  | Status<DucksView>;

export interface DucksComponents {
  colours: string[];
  goal: number;
  cells: {
    name: string;
    q: number;
    r: number;
    x: number;
    y: number;
    ring: number | null;
    neighbours: string[];
  }[];
}

// Seeds

export type Orientation = "normal" | "catch" | "avoid";
export type SeedStatus = "air" | "seedling" | "barren" | "choked" | "lost";
/** Null is beyond the board. */
export type Square = { row: number; column: number } | null;

export interface SeedsView extends CommonView {
  game: "seeds";
  phase: "pick" | "roll" | "over";
  seeds: {
    status: SeedStatus;
    row: number | null;
    column: number | null;
    orientation: Orientation | null;
    pick: Orientation | "?" | null;
  }[];
}

export type SeedsMove = CommonMove &
  (
    | { kind: "pick"; orientation: Orientation; dice: number[]; reach: Square[] }
    | { kind: "roll"; die: number }
  );

export type SeedsEffect =
  | { type: "pick"; seat: number; orientation: Orientation | "?" }
  | { type: "roll"; die: number }
  | { type: "fly"; seat: number; orientation: Orientation; wind: number; from: Square; to: Square }
  | { type: "settle"; seat: number; status: SeedStatus }
  | Status<SeedsView>;

export interface SeedsComponents {
  width: number;
  height: number;
  orientations: Orientation[];
  ground: { column: number; soil: "dry" | "gravel" | "asphalt" | "good"; score: number }[];
}

// Flockers

export type Land = "forest" | "lake" | "mountain" | "field";
export type Encounter = "fox" | "eagle" | "wind" | "decoy";
export type Branch = "lead" | "left" | "right";
export type Use = "main" | "bonus";
export type Zone =
  | { zone: "deck" | "display" | "discard" | "unplaced" }
  | { zone: "hand"; seat: number }
  | { zone: "flock"; seat: number; branch: Branch; index: number };

export interface Flight {
  from: number;
  to: number;
  lands: Land[];
  encounter: Encounter | null;
}

export interface FlockersView extends CommonView {
  game: "flockers";
  phase:
    | ("start" | "terrain" | "deal" | "display" | "decoy")
    | ("play" | "activate" | "promote" | "shed" | "fox" | "eagle" | "drift" | "take" | "over");
  turns: number;
  active: number | null;
  triggered_by: number | null;
  flocks: {
    token: number;
    bust: boolean;
    lead: number | null;
    left: (number | null)[];
    right: (number | null)[];
    hand: number[];
    hand_size: number;
    public: number[];
  }[];
  path: number[];
  terrain_display: number[];
  terrain_deck: number;
  display: number[];
  discard: number[];
  deck: number;
  activations: { card: number; main: boolean; bonus: boolean }[];
  shedding: boolean;
  unplaced: number[];
}

export type FlockersMove = CommonMove &
  (
    | { kind: "play" | "promote"; card: number; branch: Branch }
    | ({ kind: "fly"; use: Use; branch: Branch } & Flight)
    | ({ kind: "drift" } & Flight)
    | { kind: "navigate"; use: Use; terrain: number }
    | { kind: "terrain"; terrain: number }
    | { kind: "swap"; use: Use; cards: [number, number] }
    | { kind: "graze" | "lead"; use: Use; card: number }
    | { kind: "shed" | "fox" | "draw" | "place"; card: number }
    | { kind: "take"; card: number | null }
    | { kind: "eagle"; discard: boolean }
    | { kind: "done" }
  );

export type FlockersEffect =
  | ({ type: "fly"; seat: number; why: "fly" | "drift" } & Flight)
  | { type: "terrain"; terrain: number; from: "deck" | "display"; to: "display" | "path" }
  | { type: "card"; card: number | null; from: Zone; to: Zone; why: string }
  | { type: "bust"; seat: number }
  | Status<FlockersView>;

export interface FlockersComponents {
  track: number;
  lands: Land[];
  geese: {
    number: number;
    goose: string;
    action: string | null;
    terrain: Land | null;
    spot: number | null;
    bonus: string | null;
  }[];
  terrain: ({ number: number } & Record<Land, Encounter | "x" | null>)[];
}
