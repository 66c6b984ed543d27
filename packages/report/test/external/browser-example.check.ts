// The example page, served from the built library, with files dropped as the system would drop them.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { createRandom } from "@causeflow/numerics";
import { createServer } from "vite";
import { afterAll, expect, test } from "vitest";
import { browser, folder, overlaps, textBoxes } from "./pages.js";

const server = await createServer({
  root: "examples/browser",
  logLevel: "error",
  server: { host: "127.0.0.1", port: 0 },
});
await server.listen();
afterAll(() => server.close());

const random = createRandom(5);
const draw = (make) => Array.from({ length: 300 }, (_, row) => make(row));
const noise = () => draw(() => random.gaussian());

function tableWith({ unlinked, driven }) {
  const [cause, market] = [noise(), noise()];
  const effect = cause.map((value) => Math.tanh(2 * value) + 0.3 * random.gaussian());
  const others = Array.from({ length: unlinked + driven }, (_, at) => [
    `column ${at}`,
    noise().map((value, row) => value + (at < driven ? market[row] : 0)),
  ]);
  const columns = [["cause", cause], ["effect", effect], ...others];
  return [columns.map(([name]) => name), ...draw((row) => columns.map(([, values]) => values[row]))].join("\n");
}

async function drop(page, name, text) {
  writeFileSync(join(folder, name), text);
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files: [join(folder, name)], dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"])
    await session.send("Input.dispatchDragEvent", { type, x: 600, y: 500, data });
  await page.locator("#status", { hasText: name }).waitFor();
  await page.locator("#progress").waitFor({ state: "hidden", timeout: 90_000 });
}

async function expectLegible(page) {
  const names = await textBoxes(page, "#result .node text");
  expect(names.map(({ text }) => text)).toEqual(expect.arrayContaining(["cause", "effect"]));
  expect(overlaps(names.filter(({ text }) => !/\d+%|arrows/.test(text)))).toEqual([]);
  expect(
    names.filter(({ size, left, right, bottom }) => size < 8.4 || left < 0 || right > 1280 || bottom > 900),
  ).toEqual([]);
}

test("each dropped file is drawn legibly in a fresh view, and results and errors name it", async () => {
  const page = await browser.newPage({ viewport: { width: 1280, height: 900 } });
  await page.goto(server.resolvedUrls.local[0]);
  await page.locator("#file:enabled").waitFor();

  await drop(page, "wide.csv", tableWith({ unlinked: 70, driven: 0 }));
  await expectLegible(page);
  expect(await page.textContent("#result")).toMatch(/Not drawn: \d+ variables.*Arrowhead/s);

  await page.locator("#zoom").fill("3");
  await drop(page, "market.csv", tableWith({ unlinked: 0, driven: 8 }));
  await expectLegible(page);
  expect(await page.textContent("#result")).toMatch(/Oval: a hidden factor.*factor 1/s);
  expect([await page.inputValue("#zoom"), await page.inputValue("#file")]).toEqual([
    "1",
    expect.stringMatching(/market.csv$/),
  ]);

  await drop(page, "short.csv", "a,b\n1,2\n");
  expect(await page.textContent("#status")).toMatch(/^short.csv: .*rows?\b/);
  expect(await page.locator("#result svg, #download:visible").count()).toBe(0);
});
