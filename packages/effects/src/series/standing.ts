// What the response to a shock rests on, and what leaves it open.

import { reachable } from "@causeflow/graph";
import { instrumentedQuestion, ownInstruments } from "../model/by-instruments.js";
import type { Grounds, Standing } from "../model/grounds.js";
import { remarksOn } from "../model/grounds.js";
import { fitInstrumented, withInstruments } from "../model/instrumented.js";
import { isDoubtful } from "../model/possibilities.js";
import { hasOrder } from "../model/readings.js";
import { isObstacle } from "../model/remark.js";
import { atRest } from "../model/rest.js";
import { endsOf } from "../model/structure.js";

export function standingOf({ structure, worlds: [world] }: Grounds, cause: number, outcome: number): Standing {
  const loop = structure.loopOf(cause);
  const others = [outcome, ...structure.children[cause]].filter((variable) => variable !== cause);
  const moved = others.find((variable) => hasOrder(world.dataset.variables[variable]));
  if (moved !== undefined && ownInstruments(structure, cause).length > 0) {
    const question = instrumentedQuestion(structure, cause, moved);
    const { remarks } = fitInstrumented(world.neededFamily(withInstruments(question)), question);
    return { identified: !remarks.some(isObstacle), open: [], remarks };
  }
  const flow = atRest(structure, [cause]);
  const remarks = remarksOn(world, loop.filter((member) => member !== cause).map(flow.questionFor));
  const below = reachable(structure.presentChildren, cause);
  const undecided = structure.links.filter(
    (link) =>
      link.source.lag === 0 && endsOf(link).includes(cause) && isDoubtful((link.turns ?? 0) + (link.vanishes ?? 0)),
  );
  const hidden = structure.hidden.filter(
    ({ pair, arrow }) => pair.includes(cause) && (isDoubtful(arrow) || pair.every((end) => below.has(end))),
  );
  const open = [...undecided.map(endsOf), ...hidden.map(({ pair }) => pair)];
  return { identified: open.length === 0 && !remarks.some(isObstacle), open, remarks };
}
