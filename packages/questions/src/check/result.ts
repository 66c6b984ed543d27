import type { Notice } from "@causeflow/core";

/** Two variables that depend on each other, though the graph says that `given` parts them. */
export interface MissingLink {
  pair: [string, string];
  given: string[];
  qValue: number;
}

/** A link that the data do not need. */
export interface UnsupportedLink {
  source: string;
  target: string;
  /** Set where it is a `<->`, and no edge. */
  confounded?: true;
  pValue: number;
}

/** An arrow as it is drawn, and the chance that it points the other way. */
export interface ReversedArrow {
  source: string;
  target: string;
  probability: number;
}

/** The complaints about a graph, the clearest first. */
export interface GraphCheck {
  /** No link is missing and no arrow is reversed. A needless arrow contradicts nothing. */
  fits: boolean;
  /** How many independences the graph claims that could be tested. */
  tested: number;
  missing: MissingLink[];
  unsupported: UnsupportedLink[];
  reversed: ReversedArrow[];
  notices: Notice[];
}
