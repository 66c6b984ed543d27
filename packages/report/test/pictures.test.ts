import { clusterMechanisms } from "@causeflow/mixtures";
import { createRandom } from "@causeflow/numerics";
import { orientPair } from "@causeflow/pipeline";
import fc from "fast-check";
import { DOMParser } from "linkedom";
import { expect, test } from "vitest";
import { renderMechanisms, renderPair } from "../src/pictures/render.js";
import { axisOf } from "../src/plots/axis.js";
import { distinctLabels } from "../src/plots/labels.js";

const random = createRandom(5);
const draw = (count, make) => Array.from({ length: count }, (_, row) => make(row));
const parse = (svg) => new DOMParser().parseFromString(svg, "image/svg+xml");

const cause = { name: "<b>&amp;", values: draw(200, () => random.between(-2, 2)) };
const effect = {
  name: "</svg>",
  values: cause.values.map((x, row) => (row < 10 ? null : x ** 3 + random.between(-1, 1))),
};

test("a pair's picture leads with the direction found, whichever column came first", async () => {
  const picture = async (x, y) => renderPair(x, y, await orientPair(x.values, y.values), "svg");
  const svg = await picture(cause, effect);
  expect(await picture(effect, cause)).toBe(svg);
  expect(parse(svg).querySelector("text").textContent).toContain("<b>&amp; → </svg>");
  expect(parse(svg).querySelectorAll("circle")).toHaveLength(4 * 190);
  expect(svg).not.toMatch(/<b>|NaN/);
});

test("a picture is SVG or a page, and nothing else", async () => {
  const result = await orientPair(cause.values, effect.values);
  expect(await renderPair(cause, effect, result, "html")).toMatch(/^<!doctype html>.*<svg.*holds data points/s);
  await expect(renderPair(cause, effect, result, "dot")).rejects.toThrow(/"dot"/);
});

test("mechanisms get a colour and a curve each, and a long table is sampled", async () => {
  const x = { name: "x", values: draw(2400, () => random.unit()) };
  const y = { name: "y", values: x.values.map((value, row) => value + 3 * (row % 2) + 0.1 * random.gaussian()) };
  const result = await clusterMechanisms(x.values, y.values, { clusters: 2 });
  const svg = parse(await renderMechanisms(x, y, result, "svg"));
  const dots = [...svg.querySelectorAll("circle")];
  const sides = new Set(dots.map((dot) => `${dot.getAttribute("fill")} ${dot.getAttribute("cy") < 250}`));
  expect([dots.length, sides.size, svg.querySelectorAll('[aria-label="line"]').length]).toEqual([2000, 2, 2]);
  await expect(renderMechanisms(cause, effect, result, "svg")).rejects.toThrow(/200 rows.*2,400/);
});

test("an axis leaves out a wild outlier, turns logarithmic for a long tail, and keeps a rare value", () => {
  const axis = (values) => axisOf({ name: "v", values: Float64Array.from(values) }, "x");
  const normal = draw(500, () => random.gaussian());
  expect(axis([...normal, 1e9]).scale).toMatchObject({
    type: "linear",
    domain: [Math.min(...normal), Math.max(...normal)],
  });
  expect(axis(normal.map((value) => Math.exp(1.5 * value))).scale.type).toBe("log");
  expect(axis([...normal.map(() => 0), 7]).scale.domain).toEqual([0, 7]);
});

test("a pair's picture draws the model that gave the answer, names the units, and says why it is undecided", async () => {
  const result = { ...(await orientPair(cause.values, effect.values)), decided: false, doubts: ["recording"] };
  const curves = new Set();
  for (const flow of ["spline", "network", "mixture"]) {
    const svg = parse(await renderPair({ ...cause, transform: "returns" }, effect, { ...result, flow }, "svg"));
    const words = [...svg.querySelectorAll("text")].map((text) => text.textContent).join(" ");
    expect(words).toMatch(new RegExp(`\\(log returns\\).*such as a ceiling.*The model is the ${flow}`));
    curves.add(svg.querySelector('[aria-label="line"] path').getAttribute("d"));
  }
  expect(curves.size).toBe(3);
});

test("a log axis has a few ticks within its range, however wide", () => {
  for (const spread of [1, 1.5, 3, 10, 40]) {
    const values = Float64Array.from(draw(500, () => Math.exp(spread * random.gaussian())));
    const { ticks, scale } = axisOf({ name: "v", values }, "x");
    expect(ticks.length).toBeGreaterThanOrEqual(2);
    expect(ticks.length).toBeLessThanOrEqual(8);
    expect(ticks.every((tick) => tick >= scale.domain[0] && tick <= scale.domain[1])).toBe(true);
  }
});

test("different names get different labels, within their room", () => {
  const name = fc
    .array(fc.constantFrom("treatment_", "a", "b", "🧬", "…"), { maxLength: 6 })
    .map((parts) => parts.join(""));
  fc.assert(
    fc.property(fc.uniqueArray(name, { maxLength: 12 }), (names) => {
      const labels = distinctLabels(names, 12);
      return new Set(labels).size === names.length && labels.every((label) => [...label].length <= 12);
    }),
    { seed: 1 },
  );
  expect(distinctLabels(["treatment_group_high", "treatment_group_low", "control"], 12)).toEqual([
    "tre…oup_high",
    "tre…roup_low",
    "control",
  ]);
});
