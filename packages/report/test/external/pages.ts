// Opens reports in Chromium: the one on the PATH, or the one that CHROMIUM names.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { afterAll, afterEach, expect } from "vitest";
import { render } from "../../src/render.js";

const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
export const browser = await chromium.launch({ executablePath, args: ["--enable-unsafe-swiftshader"] });
export const folder = mkdtempSync(join(tmpdir(), "report-"));
const faults = [];

afterEach(async () => {
  for (const context of browser.contexts()) await context.close();
  expect(faults.splice(0)).toEqual([]);
});

afterAll(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

/** Opens a report from a file. Any error, dialog or request fails the test. */
export async function open(graph, options = {}, viewport = undefined) {
  return openFile(await render(graph, "html", options), viewport);
}

export async function openFile(html, viewport = { width: 1400, height: 1000 }) {
  const path = join(folder, "report.html");
  writeFileSync(path, html);
  const page = await browser.newPage({ viewport, offline: true });
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => faults.push(message.text()));
  page.on("dialog", (dialog) => faults.push(dialog.message()));
  page.on("request", (request) => request.url().includes("report.html") || faults.push(request.url()));
  await page.goto(pathToFileURL(path).href);
  expect(faults).toEqual([]);
  return page;
}

export const fitted = (page) => page.waitForSelector('#plots[aria-busy="false"]');
export const heading = (page) => page.locator("#detail h2").textContent();
export const box = (page, selector) => page.locator(selector).boundingBox();
export const variable = (page, name) => page.locator(`#graph .node[aria-label="${name}"]`);

/** The table's cells on show under a heading. */
export async function column(page, title) {
  const place = (await page.locator("#edges th").allTextContents()).indexOf(title) + 1;
  return page.locator(`#edges tbody tr:visible td:nth-child(${place})`).allTextContents();
}

/** How many variables are not wholly inside the graph's frame. */
export function cutOff(page) {
  return page.locator("#graph").evaluate((frame) => {
    const outer = frame.getBoundingClientRect();
    return [...frame.querySelectorAll(".node")]
      .map((node) => node.getBoundingClientRect())
      .filter(
        ({ left, right, top, bottom }) =>
          left < outer.left || right > outer.right || top < outer.top || bottom > outer.bottom,
      ).length;
  });
}

/** The boxes of an SVG's texts on the screen. */
export function textBoxes(page, selector) {
  return page.locator(selector).evaluateAll((texts) =>
    texts.map((text) => ({
      ...text.getBoundingClientRect().toJSON(),
      text: text.textContent,
      size: Number.parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a,
    })),
  );
}

export function overlaps(boxes) {
  const meet = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  return boxes.flatMap((box, at) =>
    boxes
      .slice(0, at)
      .filter((other) => meet(box, other))
      .map((other) => [box.text, other.text]),
  );
}
