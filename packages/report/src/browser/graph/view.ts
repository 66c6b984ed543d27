import { visible } from "@causeflow/formats";
import type { Group, Payload } from "../../page/payload.js";
import { byId, isChoosingKey } from "../dom.js";
import type { Pick, Selection } from "../selection.js";
import { Camera, READABLE } from "./camera.js";
import { cheapest, type Point, stepCost } from "./geometry.js";
import { placeLandmarks } from "./landmarks.js";
import { Picture } from "./picture.js";

/** Below this scale names are specks, and the view shows landmarks instead. */
const FAR = 0.45;
const ZOOM_STEP = 1.5;
const ZOOM_KEYS: Record<string, number> = { "+": ZOOM_STEP, "=": ZOOM_STEP, "-": 1 / ZOOM_STEP };
const DIRECTIONS: Record<string, Point> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

/** The graph, with pan, zoom, picking and highlighting. To the keyboard it is one stop, with a cursor inside. */
export class GraphView {
  private readonly frame = byId("graph");
  private readonly camera = new Camera(this.frame, () => this.refreshLandmarks());
  private readonly picture: Picture;
  private readonly hubsFirst: string[];
  private selection: Selection = { names: [], edges: [] };
  private cursor?: Pick;
  /** Whether the view was last framed on the whole graph, and not on the selection. */
  private whole = true;

  /** `onPick` hears undefined for a click on nothing. */
  constructor(
    private readonly payload: Payload,
    private readonly onPick: (pick: Pick | undefined) => void,
  ) {
    this.picture = new Picture(payload);
    const degrees = new Map(payload.nodes.map(({ name }) => [name, 0]));
    for (const name of payload.edges.flatMap(({ source, target }) => [source, target])) {
      degrees.set(name, (degrees.get(name) ?? 0) + 1);
    }
    this.hubsFirst = [...degrees].sort(([, first], [, second]) => second - first).map(([name]) => name);
    this.frame.addEventListener("click", (event) => onPick(this.pickAt(event)));
    this.frame.addEventListener("pointermove", (event) => event.buttons || this.hover(this.pickAt(event)));
    this.frame.addEventListener("pointerleave", () => this.hover(undefined));
    this.frame.addEventListener("keydown", (event) => this.press(event));
    byId("zoom-in").addEventListener("click", () => this.camera.zoomBy(ZOOM_STEP));
    byId("zoom-out").addEventListener("click", () => this.camera.zoomBy(1 / ZOOM_STEP));
    new ResizeObserver(() => this.refit()).observe(this.frame);
    this.refit();
    if (this.hubsFirst.length > 0) this.moveCursor({ name: this.hubsFirst[0] });
  }

  /** With a scope, all else fades. */
  show(selection: Selection): void {
    this.selection = selection;
    const { scope, names, edges, edge } = selection;
    const factors = scope?.kind === "factor" ? this.litFactors() : [];
    const chosen: Pick[] = [...factors, ...names.map((name) => ({ name })), ...(edge === undefined ? [] : [{ edge }])];
    const variable = scope?.kind === "variable" ? scope.name : undefined;
    const litFactors = this.litFactors();
    this.mark("lit", [
      ...litFactors,
      ...this.litNames().map((name) => ({ name })),
      ...(scope ? edges.map((edge) => ({ edge })) : []),
    ]);
    for (const line of litFactors.flatMap(({ factor }) => this.picture.loadingsOf(factor, variable)))
      line.classList.add("lit");
    this.mark("chosen", chosen);
    this.frame.classList.toggle("faded", scope !== undefined);
    if (chosen.length > 0) this.moveCursor(edge === undefined ? chosen[0] : { edge });
    this.refreshLandmarks();
  }

  showAll(): void {
    this.whole = true;
    this.camera.frameOn(this.everything());
  }

  /** Moves the view to the selection, only if that cannot be read where it is. */
  approach(): void {
    const { scope, names, edge } = this.selection;
    const wanted = (edge === undefined ? this.litNames() : this.endsOf([edge])).map((name) => ({ name }));
    const parts = this.measured([...wanted, ...(edge === undefined ? this.litFactors() : [])]);
    if (parts.length > 0 && !(this.camera.holds(parts) && this.camera.scale >= READABLE.least)) {
      this.whole = false;
      this.camera.frameOn(parts);
      if (scope?.kind === "variable" && edge === undefined && this.camera.scale < FAR)
        this.camera.frameOn(this.measured([{ name: names[0] }]), READABLE.least);
    }
    this.refreshLandmarks();
  }

  private refit(): void {
    // On paper the style sheet places the picture, and measures of it would mislead.
    if (matchMedia("print").matches) return;
    const { whole } = this;
    this.camera.resize(this.everything());
    this.showAll();
    if (!whole) this.approach();
  }

  private endsOf(edges: number[]): string[] {
    return edges.flatMap((edge) => [this.payload.edges[edge].source, this.payload.edges[edge].target]);
  }

  /** The chosen factor, or those that drive the chosen variable. */
  private litFactors(): { factor: string }[] {
    const { scope } = this.selection;
    const isLit = ({ name, names }: Group): boolean =>
      scope?.kind === "variable" ? names.includes(scope.name) : scope?.kind === "factor" && scope.name === name;
    return this.payload.groups
      .filter((group) => group.kind === "factor" && this.picture.factors.has(group.name) && isLit(group))
      .map(({ name }) => ({ factor: name }));
  }

  private litNames(): string[] {
    const { scope, names, edges, edge } = this.selection;
    return [
      ...new Set([...this.endsOf(edge === undefined ? [] : [edge]), ...names, ...this.endsOf(scope ? edges : [])]),
    ];
  }

  /** The parts at their own size, as landmarks are not. */
  private measured(picks: Pick[]): Element[] {
    placeLandmarks(this.frame, [], 1);
    return picks.map((pick) => this.picture.partOf(pick));
  }

  private everything(): Element[] {
    placeLandmarks(this.frame, [], 1);
    return [...this.frame.querySelectorAll(".node, .edge")];
  }

  private mark(className: string, picks: Pick[]): void {
    for (const part of this.frame.querySelectorAll(`.${className}`)) part.classList.remove(className);
    for (const pick of picks) this.picture.partOf(pick).classList.add(className);
  }

  private pickAt(event: MouseEvent): Pick | undefined {
    return this.picture.pickAt(event, this.selection.scope ? this.selection.edges : []);
  }

  private hover(pick: Pick | undefined): void {
    this.mark("hovered", pick ? [pick] : []);
    this.frame.title = pick ? visible(this.picture.titleOf(pick)) : "";
  }

  private moveCursor(pick: Pick): void {
    this.cursor = pick;
    this.mark("cursor", [pick]);
    this.frame.setAttribute("aria-activedescendant", this.picture.partOf(pick).id);
  }

  /** The cursor stops at every variable and factor, and at the highlighted edges. */
  private step(cursor: Pick, direction: Point): void {
    const { scope, edges } = this.selection;
    const stops: Pick[] = [...this.picture.places(), ...(scope ? edges.map((edge) => ({ edge })) : [])];
    const from = this.picture.middleOf(cursor);
    const next = cheapest(stops, (stop) => stepCost(from, this.picture.middleOf(stop), direction)) ?? cursor;
    this.moveCursor(next);
    const parts = this.measured([next]);
    if (!this.camera.holds(parts) || this.camera.scale < FAR)
      this.camera.frameOn(parts, Math.max(this.camera.scale, READABLE.least));
  }

  private press(event: KeyboardEvent): void {
    if (!this.cursor || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key in DIRECTIONS) this.step(this.cursor, DIRECTIONS[event.key]);
    else if (event.key in ZOOM_KEYS) this.camera.zoomBy(ZOOM_KEYS[event.key]);
    else if (isChoosingKey(event)) this.onPick(this.cursor);
    else return;
    event.preventDefault();
  }

  private refreshLandmarks(): void {
    const { scale } = this.camera;
    const names = this.selection.scope ? this.litNames() : [...new Set([...this.litNames(), ...this.hubsFirst])];
    this.frame.classList.toggle("far", scale < FAR);
    placeLandmarks(this.frame, scale < FAR ? names.map((name) => this.picture.partOf({ name })) : [], scale);
  }
}
