// What changed, and whether a graph fits. docs/contrast.md and docs/check.md describe them.

import { engineOn } from "@causeflow/pipeline";
import { type Questions, questionsOn } from "@causeflow/questions";
import { HOST } from "./host.js";

export type {
  CheckOptions,
  Contrast,
  ContrastOptions,
  GraphCheck,
  LinkChange,
  MissingLink,
  ReversedArrow,
  Shift,
  Source,
  UnsupportedLink,
} from "@causeflow/questions";
export { renderCheck, renderContrast } from "@causeflow/report";

export const { checkGraph, contrast }: Questions = questionsOn(engineOn(HOST));
