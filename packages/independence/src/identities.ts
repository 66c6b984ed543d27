import type { Dataset } from "@causeflow/core";
import type { Conditioner } from "./types.js";

/** Given all but one of a total and its parts, the last is a constant, and independent of anything: that is no answer. */
export function mindingIdentities(conditioner: Conditioner, { variables }: Dataset): Conditioner {
  const identities = variables.flatMap(({ derived }, total) =>
    derived ? [[total, ...derived.parts.map((part) => variables.findIndex(({ name }) => name === part))]] : [],
  );
  if (identities.length === 0) return conditioner;
  return (given, rows) => {
    const open = identities.map((members) => members.filter((member) => !given.includes(member)));
    const fixed = open.flatMap((members) => (members.length === 1 ? members : []));
    const test = conditioner(given, rows);
    return (x, y) => (fixed.includes(x) || fixed.includes(y) ? null : test(x, y));
  };
}
