import { type AnyGraph, type Edge, edgesOf } from "../edges.js";
import { freeName, withHiddenCauses } from "../hidden.js";
import { withFeedback } from "../loops.js";
import { formatConfidence, visible } from "../text.js";

/** dagitty's only escapes are \" and a backslash that continues the line, which lets a name end in a backslash. */
function quote(name: string): string {
  return `"${visible(name).replaceAll('"', '\\"').replace(/\\$/, "\\\\\n")}"`;
}

/** dagitty refuses its two keywords even in quotes, and keeps its variables in a plain object. */
function isReserved(name: string): boolean {
  return name === "graph" || name === "node" || name in Object.prototype;
}

function attributeList(attributes: (string | false)[]): string {
  return attributes.some(Boolean) ? ` [${attributes.filter(Boolean).join()}]` : "";
}

/** Model code for dagitty.net and the R package. */
export function toDagitty(result: AnyGraph): string {
  const graph = withHiddenCauses(withFeedback(result), { pairs: "edges" });
  const idOf = (name: string): string => quote(isReserved(name) ? freeName(name, (id) => graph.hasNode(id)) : name);
  const nodes = graph.mapNodes(
    (name, { hiddenCause }) =>
      idOf(name) + attributeList([isReserved(name) && `label=${quote(name)}`, hiddenCause === "factor" && "latent"]),
  );
  const statement = ({
    source,
    target,
    directed,
    decided,
    provisional,
    hiddenCause,
    probability,
    feedback,
  }: Edge): string => {
    const mark = hiddenCause === "pair" ? "<->" : directed ? "->" : "--";
    const evidence = [
      probability !== undefined && `probability=${formatConfidence(probability)}`,
      directed && !decided && !hiddenCause && "decided=false",
      provisional && "provisional=true",
      feedback === true && "feedback=true",
    ];
    return `${idOf(source)} ${mark} ${idOf(target)}${attributeList(evidence)}`;
  };
  return [`${result.undirectedSize > 0 ? "pdag" : "dag"} {`, ...nodes, ...edgesOf(graph).map(statement), "}\n"].join(
    "\n",
  );
}
