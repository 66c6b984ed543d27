import type { DoseResponse, Effect } from "@causeflow/effects";
import type { PictureFormat } from "@causeflow/formats";

/** Draws a dose-response curve, or an effect's response over time, with its 95% band. The plotting library loads here. */
export async function renderEffect(answer: DoseResponse | Effect, format: PictureFormat): Promise<string> {
  return (await import("./picture.js")).drawEffect(answer, format);
}
