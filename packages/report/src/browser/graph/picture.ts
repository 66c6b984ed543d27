import type { Payload } from "../../page/payload.js";
import { titleOf } from "../../page/titles.js";
import { byId, svgElement } from "../dom.js";
import type { Pick } from "../selection.js";
import { cheapest, distanceToLine, flattened, type Point, pointsIn } from "./geometry.js";

/** How near a click must be to an edge, in pixels. */
const REACH = 9;

/** The parts of Graphviz's picture, and where they are. */
export class Picture {
  readonly nodes: Map<string, SVGGElement>;
  readonly edges: SVGGElement[];
  /** The hidden factors that the picture has room for. */
  readonly factors = new Map<string, SVGGElement>();
  /** Each edge's course with its arrowheads, in the picture's own coordinates. */
  private readonly courses: Point[][][];

  constructor(private readonly payload: Payload) {
    this.nodes = new Map(payload.nodes.map(({ name }, index) => [name, byId<SVGGElement>(`node-${index}`)]));
    this.edges = payload.edges.map((_, index) => byId<SVGGElement>(`edge-${index}`));
    for (const [index, { name }] of payload.groups.filter(({ kind }) => kind === "factor").entries()) {
      const part = document.querySelector<SVGGElement>(`#node-${payload.nodes.length + index}`);
      if (part) this.factors.set(name, part);
    }
    this.courses = this.edges.map((edge) => [
      ...[...edge.querySelectorAll("path")].map((path) => flattened(pointsIn(path.getAttribute("d") ?? ""))),
      ...[...edge.querySelectorAll("polygon")].map((head) => pointsIn(head.getAttribute("points") ?? "")),
    ]);
    for (const pick of [...this.places(), ...this.edges.map((_, edge) => ({ edge }))])
      Object.assign(this.partOf(pick), { role: "button", ariaLabel: this.titleOf(pick) });
    for (const { name, cautions } of payload.nodes) if (cautions.length > 0) flag(this.partOf({ name }));
    for (const [index, { cautions }] of payload.edges.entries())
      this.edges[index].classList.toggle("cautioned", cautions.length > 0);
  }

  /** The variables and the factors. */
  places(): Pick[] {
    return [
      ...[...this.nodes.keys()].map((name) => ({ name })),
      ...[...this.factors.keys()].map((factor) => ({ factor })),
    ];
  }

  partOf(pick: Pick): SVGGElement {
    if ("edge" in pick) return this.edges[pick.edge];
    return ("factor" in pick ? this.factors.get(pick.factor) : this.nodes.get(pick.name)) as SVGGElement;
  }

  titleOf(pick: Pick): string {
    if ("edge" in pick) return titleOf(this.payload.edges[pick.edge]);
    return "factor" in pick ? pick.factor : pick.name;
  }

  /** The lines from a factor to the variables that it moves most, or only those to one variable. */
  loadingsOf(factor: string, name?: string): Element[] {
    const [from, to] = [{ factor }, ...(name === undefined ? [] : [{ name }])].map((pick) => this.partOf(pick).id);
    return [...byId("graph").querySelectorAll(`.from-${from}${to ? `.to-${to}` : ""}`)];
  }

  middleOf(pick: Pick): Point {
    if ("edge" in pick) return this.courses[pick.edge][0][this.courses[pick.edge][0].length >> 1];
    const { x, y, width, height } = this.partOf(pick).getBBox();
    return [x + width / 2, y + height / 2];
  }

  /** The variable under the pointer, or else the nearest edge: one of those `favoured`, if any is within reach. */
  pickAt({ target, clientX, clientY }: MouseEvent, favoured: number[]): Pick | undefined {
    const part = (target as Element).closest(".node, .edge");
    if (part?.matches(".node")) return this.places().find((place) => this.partOf(place) === part);
    const toScreen = this.edges[0]?.getScreenCTM();
    if (!toScreen) return undefined;
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(toScreen.inverse());
    const distance = (edge: number): number =>
      toScreen.a * Math.min(...this.courses[edge].map((line) => distanceToLine([x, y], line)));
    const labelled = this.edges.indexOf(part as SVGGElement);
    const edge = cheapest(favoured, distance, REACH) ?? cheapest(this.edges.keys(), distance, REACH) ?? labelled;
    return edge < 0 ? undefined : { edge };
  }
}

/** Marks a variable that a grave notice names. */
function flag(node: SVGGElement): void {
  const { x, y, width } = node.getBBox();
  const mark = svgElement("g", { class: "flag", transform: `translate(${x + width - 2} ${y + 2})` });
  mark.append(svgElement("circle", { r: "6" }), Object.assign(svgElement("text", { y: "3.4" }), { textContent: "!" }));
  node.append(mark);
}
