// Attributes for the formats that have no nesting.
import type { Attributes } from "graphology-types";
import { effectIn, signOf, textsIn } from "./edges.js";

export type Scalar = string | number | boolean;

/** Each of our structures as plain values, or undefined where a caller uses its name for something else. */
const SPREAD: Record<string, (value: Attributes) => Attributes | undefined> = {
  stability: ({ link, direction }) =>
    typeof link === "number" ? { linkStability: link, directionStability: direction } : undefined,
  effect(value) {
    const effect = effectIn(value);
    return effect && { sign: signOf({ effect }), effect: effect.slope, effectLow: effect.low, effectHigh: effect.high };
  },
  doubts: (value) => (textsIn(value).length === value.length ? { doubts: textsIn(value).join(" ") } : undefined),
  period: ({ holds, from, to }) => holds && { period: holds, periodFrom: from, periodTo: to },
  test: ({ method, flow, dependence }) =>
    method && {
      test: method,
      testFlow: flow,
      dependenceForward: dependence?.forward,
      dependenceBackward: dependence?.backward,
    },
};

/** Our structures become several values each, other structures JSON, and nulls go. */
export function flatten(attributes: Attributes): Record<string, Scalar> {
  const entries: [string, Scalar][] = [];
  const keep = (name: string, value: unknown): void => {
    if (value === null || value === undefined) return;
    entries.push([name, typeof value === "object" ? JSON.stringify(value) : (value as Scalar)]);
  };
  for (const [name, value] of Object.entries(attributes)) {
    const parts = value && typeof value === "object" && Object.hasOwn(SPREAD, name) && SPREAD[name](value);
    if (!parts) keep(name, value);
    else for (const part in parts) if (part === name || !(part in attributes)) keep(part, parts[part]);
  }
  return Object.fromEntries(entries);
}

/** Puts back the structures that `flatten` took apart. */
export function unflatten(values: Attributes): Attributes {
  const attributes = { ...values };
  const gather = (name: string, fields: Record<string, string>): void => {
    const present = Object.entries(fields).filter(([, flat]) => flat in values);
    for (const [, flat] of present) delete attributes[flat];
    attributes[name] = Object.fromEntries(present.map(([field, flat]) => [field, values[flat]]));
  };
  if ("linkStability" in values) gather("stability", { link: "linkStability", direction: "directionStability" });
  if ("effectLow" in values) gather("effect", { slope: "effect", low: "effectLow", high: "effectHigh" });
  if (attributes.effect && signOf(attributes) === values.sign) delete attributes.sign;
  if (["throughout", "in-part"].includes(values.period)) {
    gather("period", { holds: "period", from: "periodFrom", to: "periodTo" });
  }
  if ("test" in values && "basis" in values) {
    gather("test", { method: "test", flow: "testFlow" });
    if ("dependenceForward" in values) {
      attributes.test.dependence = {
        forward: Number(values.dependenceForward),
        backward: Number(values.dependenceBackward),
      };
      for (const flat of ["dependenceForward", "dependenceBackward"]) delete attributes[flat];
    }
  }
  if (typeof values.doubts === "string") attributes.doubts = values.doubts.split(" ");
  return attributes;
}
