// Which of the two methods fits an equation whose parents share in its noise.

import { familyOf } from "./family.js";
import { fitInstrumented, withInstruments } from "./instrumented.js";
import { fitLoop, wholeLoop } from "./loop.js";
import { hasOrder, type Readings } from "./readings.js";
import type { StraightFit } from "./straight.js";
import type { FamilyQuestion, MechanismQuestion } from "./structure.js";
import { presentAmong } from "./structure.js";

export const needsStraightFit = ({ loop, instrumented }: MechanismQuestion): boolean =>
  loop !== undefined || instrumented.length > 0;

/**
 * Instruments hold through hidden causes too, so a loop is fitted by them where all its arrows have one. Undefined if
 * there are too few rows, or a child has no order. `targeted` gives the conditions that set a variable.
 */
export function straightFitsOf(
  readings: Readings,
  question: MechanismQuestion,
  targeted: (child: number) => readonly number[],
): StraightFit[] | undefined {
  const members = question.loop?.members ?? [question];
  const children = members.map(({ child }) => child);
  if (!children.every((child) => hasOrder(readings.dataset.variables[child]))) return undefined;
  const isCovered = ({ parents, instrumented }: FamilyQuestion): boolean =>
    presentAmong(parents).every(
      (parent) => !children.includes(parent) || instrumented.some(({ cause }) => cause === parent),
    );
  if (!members.every(isCovered)) {
    const family = familyOf(readings, wholeLoop(members), { targeted: children.flatMap(targeted) });
    return family && [fitLoop(family, members)];
  }
  const fits = members.flatMap((member) => {
    const family = familyOf(readings, withInstruments(member), { targeted: targeted(member.child) });
    return family ? fitInstrumented(family, member) : [];
  });
  return fits.length === members.length ? fits : undefined;
}
