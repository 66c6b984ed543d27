import { formatConfidence, type PictureFormat } from "@causeflow/formats";
import type { PairOptions } from "@causeflow/orientation";
import type { PairResult } from "@causeflow/pipeline";
import { phraseDoubts } from "../explanation/link.js";
import { MODEL_NAMES } from "../explanation/models.js";
import { paragraph } from "../explanation/words.js";
import { fitBothWays, fitHelp, plotsOneWay } from "../plots/both-ways.js";
import { RESIDUAL_HELP } from "../plots/scatter.js";
import { createCanvas, renderFigure, sampleOf } from "./figure.js";
import type { NamedColumn } from "./render.js";

const MISLEADING_NOTE =
  "The conditional variances are misleading here: likelihood alone tends to pick the other direction.";

export async function drawPair(
  x: NamedColumn,
  y: NamedColumn,
  result: PairResult,
  format: PictureFormat,
  options?: PairOptions,
): Promise<string> {
  const { direction, flow = "network", scores } = result;
  const sample = direction === "forward" ? sampleOf(x, y) : sampleOf(y, x);
  const { ways, rows, leftOut } = await fitBothWays([{ series: sample.x }, { series: sample.y }], { ...options, flow });
  const canvas = createCanvas(400, 290);
  const [chosen, reversed] = ways.map((way) => plotsOneWay(way, canvas));
  const other = direction === "forward" ? "backward" : "forward";
  const arrow = `${ways[0].cause.name} → ${ways[0].effect.name}`;
  return renderFigure(
    {
      title: `${result.decided ? arrow : `Undecided, leaning to ${arrow}`} (probability ${formatConfidence(result.probability)})`,
      key: [
        { text: `First: ${arrow}, score ${scores[direction].toPrecision(3)}.` },
        { text: `Second: the reverse, score ${scores[other].toPrecision(3)}. The lower score wins.` },
      ],
      plots: chosen.map((plot, row) => [plot, reversed[row]]),
      canvas,
      notes: [
        phraseDoubts(result.doubts),
        paragraph(
          result.flow && `The model is the ${MODEL_NAMES[flow]} that gave the answer.`,
          fitHelp(flow),
          RESIDUAL_HELP,
        ),
        result.misleadingVariances ? MISLEADING_NOTE : "",
        paragraph(sample.note(rows), leftOut),
      ],
    },
    format,
  );
}
