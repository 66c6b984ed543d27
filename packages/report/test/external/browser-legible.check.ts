// That what a page shows can be read, and is true to the data.

import { orientPair } from "@causeflow/causeflow";
import { clusterMechanisms } from "@causeflow/mixtures";
import { createRandom } from "@causeflow/numerics";
import { expect, test } from "vitest";
import { ratedResult, resultOf } from "../../../formats/test/graphs.js";
import { renderMechanisms, renderPair } from "../../src/pictures/render.js";
import { richResult } from "../results.js";
import { box, column, fitted, heading, open, openFile, overlaps, textBoxes, variable } from "./pages.js";

const PHONE = { width: 390, height: 800 };
const random = createRandom(8);
const draw = (make) => Array.from({ length: 600 }, (_, row) => make(row));

test("arrows are listed, drawn and told by their probabilities, with loops and hidden causes beside them", async () => {
  const page = await open(ratedResult());
  expect(await column(page, "probability")).toEqual(["0.98", "0.95", "0.92", "0.80", "0.55", "0.40", "0.85"]);
  const dashes = (label) =>
    page.locator(`.edge[aria-label="${label}"] path`).evaluate((path) => getComputedStyle(path).strokeDasharray);
  expect(new Set([await dashes("a → b"), await dashes("b ⇝ c"), await dashes("c ⇢ d")]).size).toBe(3);
  expect(await page.textContent("#why")).toMatch(/^a → b has a probability of 98%.*by 0.031 with b/);
  for (const [row, title] of [
    [2, "b → a 92% decided, closes a loop"],
    [1, "d → e 95% decided"],
    [6, "d ↔ e 85% confounded"],
  ]) {
    await page.locator("#edges tbody tr").nth(row).click();
    await page.reload();
    expect(await heading(page)).toBe(title);
  }
});

test("the counts above and below agree", async () => {
  const page = await open(richResult());
  const count = await page.textContent("#edge-count");
  expect([count, await page.locator("#edges tbody tr").count()]).toEqual(["6 links and 1 confounded pair", 7]);
  expect(await page.textContent("header")).toContain(count);
});

test("notes are whole words within the window, and their meanings stand under them", async () => {
  const page = await open(ratedResult(), {}, { width: 1280, height: 900 });
  expect(
    await page.locator("#edges").evaluate(({ parentElement: frame }) => frame.scrollWidth - frame.clientWidth),
  ).toBe(0);
  expect(await column(page, "note")).toContain("likely: weak link");
  expect(await page.textContent("#notes-key")).toContain("weak link: the link is too weak");
});

test.each([1, 0.45])("each dot is at its value or counted, and ticks stay apart (tail %d)", async (tail) => {
  const x = draw(() => 30 * Math.exp(tail * random.gaussian()));
  x.splice(0, 5, ...[4, 5, 7, 9, 3000].map((times) => times * 30 * Math.exp(tail)));
  const y = x.map((value) => value * Math.exp(0.3 * random.gaussian()));
  const page = await open(resultOf([["x", "y"]]), { data: { x, y } }, { width: 1280, height: 900 });
  await fitted(page);
  const plot = "#plots figure:first-child svg:first-of-type";
  const places = await page.locator(`${plot} circle`).evaluateAll((dots) => dots.map((dot) => dot.cx.baseVal.value));
  const [, left = 0] = (await page.textContent("#plots")).match(/(\d+) outliers?/) ?? [];
  expect([places.length + Number(left), new Set(places).size]).toEqual([600, places.length]);
  const ticks = await textBoxes(page, '#plots [aria-label$="tick label"] text');
  expect(overlaps(ticks.map((tick) => ({ ...tick, right: tick.right + 3 })))).toEqual([]);
  expect(await page.locator(`${plot} [aria-label="x-axis tick label"] text`).count()).toBeGreaterThan(1);
});

test.each([{ width: 1280, height: 900 }, PHONE])(
  "a variable lights its factors, and its pane is in view at $width px",
  async (viewport) => {
    const page = await open(richResult(), {}, viewport);
    await variable(page, "ash").click();
    const lit = await page
      .locator(".node.hidden-cause.lit")
      .evaluateAll((parts) => parts.map((part) => part.ariaLabel));
    expect([lit, await page.locator(".edge.hidden-cause.lit").count()]).toEqual([["factor 1"], 1]);
    const { y } = await box(page, "#detail h2");
    expect(y > 0 && y < viewport.height - 100).toBe(true);
  },
);

test("a condition's pane lists the arrows that it directed, beyond its targets too", async () => {
  const graph = richResult();
  graph.mergeEdgeAttributes("elm", "cedar", { basis: "intervention", condition: "felled" });
  const page = await open(graph);
  await page.locator("#conditions a").last().click();
  expect(await page.textContent("#detail")).toMatch(
    /gave the evidence forbirch → cedar decidedelm ⇢ cedar undecidedOther links/,
  );
});

test("a pair's page and its mechanisms' are legible on a phone", async () => {
  const dose = draw(() => random.gaussian()).slice(0, 150);
  const response = dose.map((value, row) => (row % 2 ? 2 : -2) * Math.tanh(value) + 0.2 * random.gaussian());
  const [x, y] = Object.entries({ dose, response }).map(([name, values]) => ({ name, values }));
  for (const html of [
    await renderPair(x, y, await orientPair(dose, response), "html"),
    await renderMechanisms(x, y, await clusterMechanisms(dose, response), "html"),
  ]) {
    const page = await openFile(html, PHONE);
    const sizes = (await textBoxes(page, "svg:visible text")).map(({ size }) => size);
    expect(sizes.length).toBeGreaterThan(5);
    expect(Math.min(...sizes)).toBeGreaterThan(10);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(PHONE.width);
  }
});
