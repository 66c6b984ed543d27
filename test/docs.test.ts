// Runs what the documentation tells a user to run.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { COMMANDS, createProgram } from "@causeflow/cli";
import { describe, expect, onTestFinished, test } from "vitest";
import * as library from "../dist/index.js";
import { createSandbox, ROOT } from "./sandbox.js";

const read = (path) => readFileSync(join(ROOT, path), "utf8");

/** A page's `sh` and `js` blocks, but for those that follow a line `<!-- not run -->`. */
function blocksOf(page) {
  const blocks = [...read(page).matchAll(/^(<!-- not run -->\s+)?```(\w*)\n(.*?)^```$/gms)];
  return blocks
    .filter(([, skipped, language]) => !skipped && ["sh", "js"].includes(language))
    .map(([, , language, code]) => ({ language, code }));
}

/** Runs the blocks in order in an empty folder, and returns the folder. */
async function follow(page) {
  const box = createSandbox();
  onTestFinished(box.remove);
  const blocks = blocksOf(page);
  expect(blocks).not.toEqual([]);
  for (const { language, code } of blocks) {
    if (language === "js") box.write("block.mjs", code);
    const outcome = await (language === "js" ? box.node("block.mjs") : box.shell(code));
    expect(outcome.code, `${code}\n${outcome.stderr}`).toBe(0);
  }
  return box;
}

async function scoreOf(box, result, truth) {
  return library.compareGraphs(await library.readGraph(box.path(result)), await library.readGraph(box.path(truth)));
}

describe.skipIf(process.platform === "win32")("following", () => {
  test("README.md", () => follow("README.md"));
  test("docs/library.md", () => follow("docs/library.md"));

  test("docs/effects.md", () => follow("docs/effects.md"));
  test("docs/contrast.md", () => follow("docs/contrast.md"));
  test("docs/check.md", () => follow("docs/check.md"));

  test("docs/omics.md finds the network", async () => {
    const { links, arrows } = await scoreOf(await follow("docs/omics.md"), "graph.json", "network.csv");
    expect(links.f1).toBeGreaterThan(0.9);
    expect(arrows.f1).toBeGreaterThan(0.8);
  });

  test("docs/finance.md finds the market's links, the lagged one too", async () => {
    expect((await scoreOf(await follow("docs/finance.md"), "lagged.json", "market.csv")).links.recall).toBe(1);
  });

  test.each([
    ["node", "library.mjs", /Found \d of the 8 true arrows/],
    ["node", "events.mjs", /Stage: skeleton.* independent given .*PC directed.*The DAG has \d edges/s],
    ["sh", "cli.sh", /SHD \d.*x1 and x2.*x -> y/s],
  ])("%s examples/%s", async (program, name, output) => {
    const box = createSandbox();
    onTestFinished(box.remove);
    const { code, stdout, stderr } = await box.shell(`${program} node_modules/causeflow/examples/${name}`);
    expect(code, stderr).toBe(0);
    expect(stdout).toMatch(output);
  });
});

describe("the references", () => {
  const flags = new Set(createProgram().commands.flatMap(({ options }) => options.map(({ long }) => long)));
  const flagsIn = (text) => new Set(text.match(/(?<![\w-])--[a-z][a-z\d-]*/g));

  test("docs/cli.md names every command and every flag, and no other flag", () => {
    const page = read("docs/cli.md");
    for (const { usage } of COMMANDS)
      expect(page).toContain(
        `\`${usage.replace(/<([\w.]+)>|(\[\w+\])/g, (_, name, optional) => (name ?? optional).toUpperCase())}\``,
      );
    expect([...flagsIn(page)].sort()).toEqual([...flags, "--help", "--version"].sort());
  });

  test("docs/library.md names every export", () => {
    const page = read("docs/library.md");
    expect(
      Object.keys(library).filter((name) => !page.includes(`\`${name}(`) && !page.includes(`\`${name}\``)),
    ).toEqual([]);
  });

  test("every link between pages leads to one", () => {
    const pages = readdirSync(join(ROOT, "docs")).filter((name) => name.endsWith(".md"));
    const targets = pages.flatMap((page) => [...read(`docs/${page}`).matchAll(/\]\((?!https?:|#)([^)#]+)/g)]);
    expect(targets.map(([, target]) => target).filter((target) => !existsSync(join(ROOT, "docs", target)))).toEqual([]);
  });
});
