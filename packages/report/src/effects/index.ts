import type { DoseResponse, Effect, Responses } from "@causeflow/effects";
import type { PictureFormat } from "@causeflow/formats";

/** Draws a dose-response curve, a response over time or a grid of those, with 95% bands. The plotting library loads here. */
export async function renderEffect(answer: DoseResponse | Effect | Responses, format: PictureFormat): Promise<string> {
  return (await import("./picture.js")).drawEffect(answer, format);
}
