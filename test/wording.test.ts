import { expect, onTestFinished, test } from "vitest";
import { discover, simulate } from "../dist/index.js";
import { withOptionNames } from "../scripts/option-names.mjs";
import { createSandbox } from "./sandbox.js";

test.each([
  ["Choose fewer with --top-variance or --columns.", "Choose fewer with `topVariance` or `columns`."],
  ["(--transform none keeps them; --factors 0)", '(`transform: "none"` keeps them; `factors: 0`)'],
  ["--disable-wasm-trap-handler", "--disable-wasm-trap-handler"],
  ["pass --no-transpose.", "pass `transpose: false`."],
  ["Start causeflow worker --redis URL; a -- b; var(--ink)", "Start causeflow worker --redis URL; a -- b; var(--ink)"],
])("%s", (command, library) => expect(withOptionNames(command)).toBe(library));

test("the library's errors and notices name options, the command's flags, and neither rewords a column", async () => {
  const { x, y } = simulate({ model: "lsnm-sine-tanh", rows: 60 }).columns;
  await expect(discover({ x, y }, { minStability: 0.5 })).rejects.toThrow("`minStability` needs `resamples`");
  const graph = await discover({ x, y, "a --from": x.map((value, row) => value + y[row]) }, { workers: 1 });
  expect(
    graph
      .getAttribute("notices")
      .map(({ message }) => message)
      .join(),
  ).toMatch(/"a --from".*`exclude`/);

  const box = createSandbox();
  onTestFinished(box.remove);
  box.write("table.csv", `x,y\n${Array.from(x, (value, row) => `${value},${y[row]}\n`).join("")}`);
  const { stderr } = await box.causeflow("discover", "table.csv", "--min-stability", "0.5");
  expect(stderr).toContain("--min-stability needs --resamples");
});
