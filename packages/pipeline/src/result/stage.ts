import type { Stage } from "@causeflow/stage";
import { settle } from "./settle.js";

export const settleGraph: Stage = {
  run: (state) => ({ ...state, ...settle(state, state), kind: state.settings.stopAfter ?? "dag" }),
};
