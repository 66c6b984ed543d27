// Choosing things in the report: by mouse, keyboard and URL, in windows of any size, and on paper.
import { expect, test } from "vitest";
import { dataFor, largeResult, mixedResult, resultOf } from "../../../formats/test/graphs.js";
import { denseResult, richData, richResult } from "../results.js";
import { box, column, cutOff, fitted, heading, open, variable } from "./pages.js";

const labels = (page, selector) => page.locator(selector).evaluateAll((parts) => parts.map((part) => part.ariaLabel));
const focused = (page) => page.evaluate(() => document.activeElement.id || document.activeElement.tagName);
const cursor = async (page) => (await labels(page, ".cursor"))[0];

/** For each edge that matches, a point on it that no variable covers, as far as can be from the other such edges. */
function pointsOn(page, selector) {
  return page.locator(selector).evaluateAll((edges) => {
    const along = (edge, count) => {
      const path = edge.querySelector("path");
      const [length, toScreen] = [path.getTotalLength(), path.getScreenCTM()];
      return Array.from({ length: count }, (_, at) =>
        path.getPointAtLength((length * (at + 0.5)) / count).matrixTransform(toScreen),
      );
    };
    const courses = edges.map((edge) => along(edge, 40));
    return edges.map((edge, index) => {
      const others = courses.filter((_, other) => other !== index).flat();
      const clearance = ({ x, y }) =>
        others.reduce((least, other) => Math.min(least, Math.hypot(other.x - x, other.y - y)), 99);
      const open = courses[index].filter(
        ({ x, y }, at) => at % 5 === 2 && !document.elementFromPoint(x, y).closest(".node"),
      );
      const [{ x, y }] = open
        .map((point) => [clearance(point), point])
        .sort(([a], [b]) => b - a)
        .map(([, point]) => point);
      return { x, y, label: edge.ariaLabel };
    });
  });
}

async function clickEvery(page, selector) {
  const points = await pointsOn(page, selector);
  await page.evaluate(() => {
    window.opened = [];
    document.onclick = () => window.opened.push(document.querySelector("#detail h2")?.firstChild.data);
  });
  for (const { x, y } of points) await page.mouse.click(x, y);
  expect(await page.evaluate(() => window.opened)).toEqual(points.map(({ label }) => label));
  return points.length;
}

test("in a dense graph every edge opens itself, alone and among each variable's highlighted edges", async () => {
  const graph = denseResult();
  const page = await open(graph);
  expect(await clickEvery(page, ".edge")).toBe(graph.size);
  for (const name of graph.nodes()) {
    await variable(page, name).click();
    expect(await clickEvery(page, ".edge.lit")).toBe(graph.degree(name));
  }
}, 300_000);

test("a highlighted edge wins a click that is nearer to a faded one", async () => {
  const page = await open(denseResult(), {}, { width: 1800, height: 1400 });
  await variable(page, "v3").click();
  const { x, y } = await page.evaluate(() => {
    const trace = (selector) =>
      [...document.querySelectorAll(selector)].flatMap((path) =>
        Array.from({ length: 60 }, (_, at) =>
          path.getPointAtLength((path.getTotalLength() * at) / 60).matrixTransform(path.getScreenCTM()),
        ),
      );
    const lit = trace(".edge.lit path");
    const gap = ({ x, y }) => Math.min(...lit.map((other) => Math.hypot(other.x - x, other.y - y)));
    const { x, y } = trace(".edge:not(.lit) path").find(
      (point) => Math.abs(gap(point) - 5) < 1 && !document.elementFromPoint(point.x, point.y).closest(".node"),
    );
    return { x, y };
  });
  await page.mouse.click(x, y);
  expect(await heading(page)).toMatch(/\bv3\b/);
});

test("graph, pane and table agree after a search, a click and a link", async () => {
  const graph = denseResult();
  const page = await open(graph);
  const agreeOn = async (name) => {
    const edges = graph.mapEdges(name, (_key, _attributes, source, target) => `${source} → ${target}`).sort();
    const targets = await column(page, "to");
    expect(await heading(page)).toBe(name);
    expect((await column(page, "from")).map((source, row) => `${source} → ${targets[row]}`).sort()).toEqual(edges);
    expect((await labels(page, ".edge.lit")).sort()).toEqual(edges);
    expect((await page.locator("#detail li a").allTextContents()).sort()).toEqual(edges);
  };
  await page.fill("#search", "V1");
  expect(await heading(page)).toBe("7 variables with “V1”");
  await page.press("#search", "Enter");
  await agreeOn("v1");
  await variable(page, "v7").click();
  await agreeOn("v7");
  expect(await page.inputValue("#search")).toBe("");
  await page.locator("header p a").first().click();
  expect(await column(page, "to")).toHaveLength(graph.size);
  expect(await heading(page)).toBe(`${await labels(page, ".edge.chosen")} decided`);
});

test("the keyboard alone moves in the graph, the table and the suggestions", async () => {
  const page = await open(
    resultOf([
      ["top", "mid one"],
      ["mid one", "mid two"],
      ["mid two", "end"],
    ]),
  );
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await page.focus("#search");
  await page.keyboard.type("mid ");
  await press("ArrowDown", "ArrowDown", "Space");
  expect([await heading(page), await focused(page)]).toEqual(["mid two", "search"]);
  await page.keyboard.type("e");
  await press("Escape");
  expect([await page.locator("[role=option]").count(), await page.inputValue("#search")]).toEqual([0, "e"]);
  await press("Escape", "Tab", "Tab", "Tab", "Tab");
  expect([await page.locator("#detail h2").count(), await focused(page)]).toEqual([0, "graph"]);

  await press("ArrowUp", "ArrowUp", "ArrowUp", "ArrowUp");
  expect(await cursor(page)).toBe("top");
  await press("ArrowDown", "Space", "ArrowDown", "Space");
  expect([await heading(page), await focused(page)]).toEqual(["mid one → mid two decided", "graph"]);
  await press("Escape");
  expect(await heading(page)).toBe("mid one");

  await press("Escape", "Tab", "ArrowRight", "ArrowRight", "Space", "Tab", "Home", "ArrowDown", "Space");
  expect(await column(page, "to")).toEqual(["end", "mid one", "mid two"]);
  expect([await heading(page), await focused(page)]).toEqual(["top → mid one decided", "TR"]);
  expect(await page.locator('#edges [tabindex="0"]').count()).toBe(2);

  await variable(page, "end").click();
  await page.focus("#detail li a");
  await press("Space");
  expect([await heading(page), await focused(page)]).toEqual(["mid two → end decided", "detail"]);
});

test("the arrow keys reach every variable of a dense graph", async () => {
  const graph = denseResult();
  const page = await open(graph);
  const reached = await page.locator("#graph").evaluate((frame) => {
    const press = (key) => frame.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true, cancelable: true }));
    const seen = new Set([frame.querySelector(".node")]);
    for (const node of seen) {
      for (const key of ["ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown"]) {
        node.dispatchEvent(new MouseEvent("click", { bubbles: true }));
        press("Escape");
        press(key);
        seen.add(frame.querySelector(".cursor"));
      }
    }
    return seen.size;
  });
  expect(reached).toBe(graph.order);
});

test.each([800, 390])(
  "at %i px a chosen row's evidence comes into view, legible, and Escape goes back",
  async (width) => {
    const page = await open(richResult(), { data: richData() }, { width, height: 700 });
    const row = page.locator("#edges tbody tr").nth(1);
    await row.locator("td").first().click();
    await fitted(page);
    expect(await heading(page)).toBe("birch → cedar decided");
    const { y } = await box(page, "#detail h2");
    expect(y > 0 && y < 100).toBe(true);
    const sizes = await page
      .locator("#plots text")
      .evaluateAll((texts) =>
        texts.map((text) => Number.parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a),
      );
    expect(Math.min(...sizes)).toBeGreaterThan(11.5);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(width);
    await page.keyboard.press("Escape");
    expect(
      await row.evaluate(
        (own) => own === document.activeElement && own.getBoundingClientRect().bottom <= innerHeight + 1,
      ),
    ).toBe(true);
  },
);

test("the choice is kept in the URL, through a reload and the back button", async () => {
  const page = await open(richResult());
  await variable(page, "oak").click();
  await page.getByRole("link", { name: "fir → oak (lag 2)" }).last().click();
  await page.click('header a[href="#notices"]');
  expect(await page.evaluate(() => location.hash)).toBe("#variable=oak&from=fir_lag2&to=oak");
  await page.reload();
  expect([await heading(page), await page.textContent("#edge-count")]).toEqual([
    "fir → oak (lag 2) decided",
    "2 links and 1 confounded pair, of 6 links and 1 confounded pair",
  ]);
  await page.evaluate(() => history.back());
  await expect.poll(() => heading(page), { timeout: 10_000 }).toBe("oak");
  await page.evaluate(() => location.assign("#variable=nobody&from=%"));
  await expect.poll(() => page.textContent("#edge-count"), { timeout: 10_000 }).toBe("6 links and 1 confounded pair");
});

test("the picture pans, zooms, comes back, and refits a smaller window", async () => {
  const page = await open(mixedResult());
  const [frame, start] = [await box(page, "#graph"), await box(page, "#node-0")];
  await page.mouse.move(frame.x + 20, frame.y + 20);
  await page.mouse.down();
  await page.mouse.move(frame.x + 80, frame.y + 20);
  await page.mouse.up();
  expect((await box(page, "#node-0")).x).toBeCloseTo(start.x + 60, 0);
  await page.mouse.wheel(0, -300);
  await expect
    .poll(async () => (await box(page, "#node-0")).width, { timeout: 10_000 })
    .toBeGreaterThan(1.3 * start.width);
  await page.click("#show-all");
  expect((await box(page, "#node-0")).x).toBeCloseTo(start.x, 0);
  await page.setViewportSize({ width: 420, height: 500 });
  await expect.poll(async () => (await box(page, "#node-0")).width, { timeout: 10_000 }).toBeLessThan(start.width);
  expect(await cutOff(page)).toBe(0);
});

test("paper has the whole graph, and every row and column", async () => {
  const graph = denseResult();
  graph.addNode("a_name_of_some_length".repeat(3));
  graph.addEdge("v0", graph.nodes().at(-1), graph.getEdgeAttributes("e0"));
  const page = await open(graph);
  await variable(page, "v3").click();
  for (let step = 0; step < 4; step++) await page.click("#zoom-in");
  expect(await cutOff(page)).toBeGreaterThan(0);
  await page.emulateMedia({ media: "print" });
  await page.addStyleTag({ content: "body { width: 680px }" });
  expect(await cutOff(page)).toBe(0);
  expect(await column(page, "to")).toHaveLength(graph.size);
  const { x, width } = await box(page, "#edges");
  expect(x + width - (await box(page, "body")).x).toBeLessThanOrEqual(680);
});

test("the table sorts both ways, with empty cells last", async () => {
  const page = await open(mixedResult());
  await page.getByRole("button", { name: "strength" }).click();
  expect(await column(page, "strength")).toEqual(["0.80", "0.60", "0.40", ""]);
  await page.getByRole("button", { name: "strength" }).click();
  expect(await column(page, "strength")).toEqual(["0.40", "0.60", "0.80", ""]);
});

test("a search among 1,000 variables brings one into view, readable, with its edges", async () => {
  const graph = largeResult(1000);
  const page = await open(graph, { data: dataFor(graph) });
  expect(await page.locator(".landmark").count()).toBeGreaterThan(3);
  await page.fill("#search", "GENE77");
  expect(await page.locator("#matches span").textContent()).toBe("11 variables found");
  await page.press("#search", "Enter");
  expect(await heading(page)).toBe("gene77");
  const [frame, found] = [await box(page, "#graph"), await box(page, ".node.chosen")];
  expect(found.height).toBeGreaterThan(15);
  expect(
    found.x > frame.x && found.x < frame.x + frame.width && found.y > frame.y && found.y < frame.y + frame.height,
  ).toBe(true);
  expect(await column(page, "to")).toHaveLength(graph.degree("gene77"));
  await page.locator("#edges tbody tr:visible").first().click();
  await fitted(page);
  expect(await page.locator("#plots svg").count()).toBe(4);
});
