import { expect, test } from "vitest";
import { assemblePlugin } from "../lzf/plugin.mjs";
import { LZF_PLUGIN } from "../src/files/matrix/lzf-plugin.js";

test("the LZF plugin is what its source assembles to (node packages/read/lzf/assemble.mjs renews it)", () => {
  expect(LZF_PLUGIN).toBe(assemblePlugin());
});
