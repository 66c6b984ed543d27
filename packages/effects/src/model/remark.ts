/** Something that an answer rests on, or that stands in its way. */
export interface Remark {
  code: "front-door" | "instrumented" | "weak-instrument" | "contradicted-instrument" | "loop" | "open-loop";
  /** The instruments, the members of the loop, or the variables between the cause and the outcome. */
  variables: readonly number[];
  /** The variable whose effect it concerns. */
  cause?: number;
  /** True if the data put no bounds on the answer. */
  unbounded?: boolean;
}

export const isObstacle = ({ code, unbounded }: Remark): boolean =>
  unbounded === true || code === "contradicted-instrument";
