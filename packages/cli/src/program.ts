import { existsSync } from "node:fs";
import { VERSION } from "@causeflow/runtime-node";
import { Command } from "commander";
import type { CommandEntry } from "./catalogue/entry.js";
import { COMMANDS } from "./catalogue.js";
import { type Flags, optionsFor } from "./flags.js";
import { say } from "./terminal.js";

const LIST_HELP = "\nGive <names> as a,b,c, by repeating the flag, or as @file with one name a line.";

/**
 * Commander takes a list only as the last argument, and its message for too many gives only a count.
 * The usual cause of those is a list written with spaces.
 */
function checkArguments(command: Command, expected: string[]): void {
  const { args } = command;
  const absent = expected.slice(args.length).find((word) => word.startsWith("<"));
  if (absent) command.error(`error: missing required argument '${absent.replace(/[<>.]/g, "")}'`);
  const list = expected.findIndex((word) => word.includes("..."));
  const extra = args.length - expected.length;
  if (extra <= 0) return;
  const advice = "Write a list as a,b,c, repeat -o for each file, and quote a value that has spaces.";
  if (list < 0) command.error(`error: unexpected argument '${args[expected.length]}'. ${advice}`);
  const stray = args.slice(list + 1, list + 1 + extra).find((path) => path !== "-" && !existsSync(path));
  if (stray === undefined) return;
  const after = args.slice(list + 1 + extra).map((name) => `'${name}'`);
  const reading = after.length > 0 ? `, though only files can come before ${after.join(" and ")}` : "";
  command.error(`error: there is no such file as '${stray}'${reading}. ${advice}`);
}

function addCommand(program: Command, { usage, summary, example, flags: groups, load }: CommandEntry): void {
  const [name, ...expected] = usage.split(" ");
  const command = program
    .command(name)
    .usage(["[options]", ...expected].join(" "))
    .description(summary);
  for (const [heading, shape] of Object.entries(groups)) {
    command.optionsGroup(`${heading}:`);
    for (const option of Object.entries(shape).flatMap(([name, schema]) => optionsFor(name, schema))) {
      command.addOption(option);
    }
  }
  if (command.options.some(({ flags }) => flags.endsWith("<names>"))) command.addHelpText("after", LIST_HELP);
  command.addHelpText("after", `\nExample:\n  causeflow ${example}`);
  command
    .showHelpAfterError(`See: causeflow ${command.name()} --help`)
    .allowExcessArguments()
    .action(async () => {
      checkArguments(command, expected);
      const flags = command.opts<Flags>();
      const { run } = await load();
      process.exitCode = await run({ args: command.args, flags, log: flags.quiet ? () => {} : say });
    });
}

export function createProgram(): Command {
  const program = new Command("causeflow")
    .description("Finds what causes what in a table of observations, with the evidence for every arrow.")
    .version(VERSION)
    .exitOverride()
    .configureOutput({ writeErr: (text) => say(text.trimEnd()) })
    .configureHelp({
      subcommandTerm: (command) => `${command.name()} ${command.usage().replace("[options]", "").trim()}`,
    })
    .showHelpAfterError("See: causeflow --help")
    .addHelpText(
      "after",
      "\nTo try it:\n  causeflow simulate -o simulated.csv\n  causeflow discover simulated.csv -o graph.json -o report.html",
    );
  for (const entry of COMMANDS) addCommand(program, entry);
  return program;
}
