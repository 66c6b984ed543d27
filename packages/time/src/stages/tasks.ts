// The tasks about time. Their data set is a `History`.

import { taskKind, variable, variables, type Workbench } from "@causeflow/stage";
import * as z from "zod";
import { findCandidates, screeningFeatures } from "../candidates.js";
import type { History } from "../history.js";
import { measureLeads, testAlone } from "../leads.js";
import { findOwnPast } from "../own-past.js";
import { Past } from "../past.js";
import { findPart } from "../period.js";
import { SpreadFeatures } from "../spread.js";

const pastOf = ({ dataset }: Workbench): Past => new Past(dataset as History);
const featuresOf = (bench: Workbench): Float32Array[][] => screeningFeatures(bench.once(pastOf));
const spreadOf = (bench: Workbench): SpreadFeatures => new SpreadFeatures(bench.once(pastOf));

const count = z.int().nonnegative();
const level = z.number().min(0).max(1);
const lead = z.strictObject({ source: variable, lag: count });
const terms = z.array(lead.extend({ curved: z.boolean() })).readonly();
const equation = z.strictObject({ effect: variable, response: count, terms, depth: count });
const search = z.strictObject({ depth: count, level, tapered: z.boolean(), nonlinear: z.boolean() });

export const ownPast = taskKind("own-past", { effect: variable, response: count, level }, (input, bench) =>
  findOwnPast(bench.once(pastOf), input.effect, input.response, input.level),
);

export const candidateLeads = taskKind("candidate-leads", { equation, search }, ({ equation, search }, bench) =>
  findCandidates(bench.once(pastOf), bench.once(featuresOf), equation, search),
);

export const leads = taskKind(
  "leads",
  { equation, parents: variables, neighbours: variables, required: z.array(lead).readonly(), search },
  ({ search, ...question }, bench) =>
    measureLeads(bench.once(pastOf), question, search, {
      features: bench.once(featuresOf),
      spread: search.nonlinear ? bench.once(spreadOf) : undefined,
    }),
);

export const loneLeads = taskKind("lone-leads", { equation, leads: z.array(lead) }, ({ equation, leads }, bench) =>
  testAlone(bench.once(pastOf), equation, leads),
);

export const period = taskKind("period", { equation, cause: lead, inSpread: z.boolean() }, (question, bench) =>
  findPart(bench.once(pastOf), question, () => bench.once(spreadOf)),
);
