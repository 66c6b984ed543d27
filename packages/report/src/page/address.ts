// What the reader has chosen, as the part of the page's URL after "#". It holds names, so it outlives a rerun.

/** The ways to pick out a group of variables. */
const SCOPES = ["variable", "factor", "group", "condition", "notice", "search"] as const;

export interface Scope {
  kind: (typeof SCOPES)[number];
  name: string;
}

export interface Choice {
  scope?: Scope;
  /** The two ends of a link, a lagged cause by the name of its copy. */
  link?: [string, string];
  /** Tells a pair's hidden cause from its arrow. */
  hidden?: boolean;
}

export function addressOf({ scope, link, hidden }: Choice): string {
  const fields = {
    ...(scope && { [scope.kind]: scope.name }),
    ...(link && { from: link[0], to: link[1] }),
    ...(hidden && { via: "hidden" }),
  };
  return `#${new URLSearchParams(fields)}`;
}

export function choiceAt(address: string): Choice {
  const fields = new URLSearchParams(address.slice(1));
  const kind = SCOPES.find((name) => fields.has(name));
  const [from, to] = [fields.get("from"), fields.get("to")];
  return {
    scope: kind && { kind, name: fields.get(kind) ?? "" },
    link: from !== null && to !== null ? [from, to] : undefined,
    hidden: fields.get("via") === "hidden",
  };
}

export function choiceOfEdge(edge?: { ends: [string, string]; hiddenCause?: string }): Choice {
  return { link: edge?.ends, hidden: edge?.hiddenCause === "pair" };
}
