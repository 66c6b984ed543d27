import { prepareOptionsShape } from "@causeflow/prepare";
import { Command } from "commander";
import { expect, it } from "vitest";
import { optionsFor } from "../src/flags.js";

function parsed(...kinds) {
  const command = new Command().exitOverride().configureOutput({ writeErr: () => {} });
  command.addOption(optionsFor("transform", prepareOptionsShape.transform)[0]);
  return command
    .parse(
      kinds.flatMap((kind) => ["--transform", kind]),
      { from: "user" },
    )
    .opts().transform;
}

it("keeps one --transform a plain string, gathers several, and refuses an unknown kind", () => {
  expect([parsed(), parsed("log"), parsed("none", "a=b=returns")]).toEqual(["auto", "log", ["none", "a=b=returns"]]);
  expect(() => parsed("log", "a=logs")).toThrow(/NAME=KIND/);
});
