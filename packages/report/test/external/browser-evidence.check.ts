// What the report shows of a finding: its words, marks and plots.
import { expect, test } from "vitest";
import { AWKWARD_NAMES, dataFor, mixedResult, resultOf, treeOf } from "../../../formats/test/graphs.js";
import { richData, richResult } from "../results.js";
import { column, fitted, heading, open, variable } from "./pages.js";

const plotTexts = (page) => page.locator("#plots svg text").allTextContents();
const dots = (page) =>
  page.locator("#plots svg").evaluateAll((plots) => plots.map((plot) => plot.querySelectorAll("circle").length));

async function chooseLink(page, from, to) {
  await page.evaluate((hash) => location.assign(hash), `#${new URLSearchParams({ from, to })}`);
  await page.waitForFunction(
    (name) => document.querySelector("#why")?.textContent.startsWith(name),
    `${from} and ${to}`,
  );
  await fitted(page);
}

test("an edge shows its reason, and the model that decided it, both ways", async () => {
  const drawn = new Set();
  for (const [flow, name] of [
    ["spline", "spline flow"],
    ["network", "network flow"],
    ["mixture", "mixture of mechanisms"],
  ]) {
    const graph = resultOf([["dose", "response", { test: { method: "carefl-h", flow } }]]);
    const page = await open(graph, { data: dataFor(graph) });
    await fitted(page);
    expect(await page.textContent("#why")).toMatch(/dose → response because/);
    expect(await page.textContent("#plots")).toContain(`the ${name} that gave the direction`);
    expect(await page.locator("figcaption").allTextContents()).toEqual([
      "dose → response as found",
      "response → dose reversed",
    ]);
    expect(await dots(page)).toEqual([300, 300, 300, 300]);
    // The truth is 2 tanh(dose): steep in the middle, and level at both ends.
    const path = await page.locator('#plots [aria-label="line"] path').first().getAttribute("d");
    const curve = path.match(/[\d.]+,[\d.]+/g).map((point) => point.split(",").map(Number));
    const [left, right] = [curve[0], curve.at(-1)];
    const heightAt = (share) => curve.find(([x]) => x >= left[0] + share * (right[0] - left[0]))[1];
    expect((heightAt(0.3) - heightAt(0.7)) / (left[1] - right[1])).toBeGreaterThan(0.65);
    drawn.add(path);
  }
  expect(drawn.size).toBe(3);
});

test("with gaps and an outlier, all four plots have the same rows, and the count is true", async () => {
  const graph = resultOf([
    ["x", "y", { strength: 0.9 }],
    ["other", "y"],
  ]);
  const data = dataFor(graph);
  data.get("x").fill(null, 0, 40);
  data.get("other").fill(null, 40, 100);
  data.get("y")[200] = 80.5;
  const page = await open(graph, { data });
  await fitted(page);
  expect(await dots(page)).toEqual([199, 199, 199, 199]);
  expect(await page.textContent("#plots")).toMatch(
    /also allow for other.*199 of the 300 rows.*60 rows with a gap.*1 outlier/s,
  );
});

test("categories that start alike get labels that differ, and do not overlap the plot's edge", async () => {
  const graph = resultOf([["arm", "y"]]);
  const data = dataFor(graph);
  const arms = ["high", "low", "none"].map((dose) => `treatment with the compound, ${dose}`);
  data.set(
    "arm",
    data.get("y").map((_, row) => arms[row % 3]),
  );
  const page = await open(graph, { data }, { width: 390, height: 800 });
  await fitted(page);
  const ticks = page.locator('#plots [aria-label="x-axis tick label"] text');
  expect(await ticks.allTextContents()).toEqual([/high$/, /low$/, /none$/].map((end) => expect.stringMatching(end)));
  const cut = await ticks.evaluateAll(
    (texts) =>
      texts.filter((text) => {
        const [own, plot] = [text, text.ownerSVGElement].map((part) => part.getBoundingClientRect());
        return own.left < plot.left || own.bottom > plot.bottom;
      }).length,
  );
  expect(cut).toBe(0);
});

test("units, leads, confounded pairs, factors and conditions each have their place", async () => {
  const page = await open(richResult(), { data: richData() });
  await fitted(page);
  expect(await plotTexts(page)).toContain("ash (log returns, adjusted)");
  expect(await page.textContent("#plots")).toContain("allowing for the past");
  expect(await page.locator("#graph .node:not(.hidden-cause)").count()).toBe(8);
  await chooseLink(page, "fir_lag1", "oak");
  expect([await heading(page), await dots(page)]).toEqual(["fir → oak (lag 1) decided", [298, 298]]);
  await chooseLink(page, "oak", "pine");
  expect(await heading(page)).toBe("oak ↔ pine confounded");
  expect(await page.locator(".edge.chosen").count()).toBe(1);
  await page.locator("#factors li a").last().click();
  expect(await page.locator(".loadings li").allTextContents()).toEqual(["pine0.50", "yew0.45", "elm-0.30"]);
  expect(await page.locator(".node.chosen, .edge.lit:not([role])").count()).toBe(1 + 3 + 3);
  await variable(page, "factor 1").click();
  expect(await page.textContent("#detail")).toContain("41% of the variance");
  await variable(page, "birch").click();
  expect(await page.textContent("#detail")).toMatch(/factor 1.*0\.75.*Conditions that act on it.*felled/);
});

test("a grave notice stands on the variables and edges that it touches, and on no others", async () => {
  const page = await open(richResult());
  const marked = await page
    .locator(".node:has(.flag), .edge.cautioned")
    .evaluateAll((parts) => parts.map((part) => part.ariaLabel));
  expect(marked.sort()).toEqual(["elm", "elm ⇢ cedar"]);
  expect(await page.locator("#detail .warning").count()).toBe(0);
  await page.locator("#edges tr.cautioned").click();
  expect(await page.textContent("#detail .warning")).toBe("Many values sit at a ceiling.");
  expect(await page.textContent("#why")).toContain("such as a ceiling or a detection limit");
  await variable(page, "elm").click();
  expect(await page.textContent("#detail .warning")).toBe("Many values sit at a ceiling.");
});

test("doubt, stability and a stopped search are on show", async () => {
  const page = await open(mixedResult());
  const dashes = await page
    .locator(".edge path")
    .evaluateAll((paths) => paths.map((path) => getComputedStyle(path).strokeDasharray));
  expect(new Set(dashes).size).toBe(3);
  expect(await page.textContent(".warning")).toContain("Incomplete");
  expect(await page.locator("#edges tbody tr").first().innerText()).toMatch(/95%\s+80%/);
  await fitted(page);
  expect(await page.textContent("#plots")).toContain("--data");
});

test("awkward names stay text in the table, the details, the plots and the URL", async () => {
  const names = AWKWARD_NAMES.filter((name) => !/[\t\n]/.test(name));
  const graph = treeOf(names);
  const page = await open(graph, { data: dataFor(graph) });
  expect(await column(page, "to")).toEqual(names.slice(1));
  for (const name of ["__proto__", "&amp;", "a -> b", "</script>"]) {
    await page
      .locator("#edges tbody tr")
      .nth(names.indexOf(name) - 1)
      .click();
    await page.reload();
    await fitted(page);
    expect(await plotTexts(page)).toContain(name);
    expect(await page.textContent("#why")).toContain(`${name} because`);
  }
  expect(await page.locator("img").count()).toBe(0);
});

test("a graph with no edges opens", async () => {
  const page = await open(resultOf([], { nodes: ["a", "b"] }));
  expect(await page.textContent("#detail")).toBe("No links were found.");
  await page.click("#graph", { position: { x: 5, y: 5 } });
  await variable(page, "a").click();
  expect(await heading(page)).toBe("a");
});
