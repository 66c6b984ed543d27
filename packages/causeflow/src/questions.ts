// What changed, and whether a graph fits. docs/contrast.md and docs/check.md describe them.

import { engineOn } from "@causeflow/pipeline";
import { type Questions, questionsOn } from "@causeflow/questions";
import { HOST } from "./host.js";

export type { Contrast, ContrastOptions, LinkChange, Shift, Source } from "@causeflow/questions";

export const { contrast }: Questions = questionsOn(engineOn(HOST));
