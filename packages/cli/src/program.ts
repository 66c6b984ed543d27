import { VERSION } from "@causeflow/runtime-node";
import { Command } from "commander";
import type { CommandEntry } from "./catalogue/entry.js";
import { COMMANDS } from "./catalogue.js";
import { type Flags, optionsFor } from "./flags.js";
import { say } from "./terminal.js";

const LIST_HELP = "\nGive <names> as a,b,c, by repeating the flag, or as @file with one name a line.";

/** Commander's own message gives only a count, and the usual cause is a list written with spaces. */
function refuseStrayArguments(command: Command): void {
  if (command.registeredArguments.at(-1)?.variadic) return;
  const [stray] = command.args.slice(command.registeredArguments.length);
  if (stray === undefined) return;
  command.error(
    `error: unexpected argument '${stray}'. Write a list as a,b,c, repeat -o for each file, and quote a value that has spaces.`,
  );
}

function addCommand(program: Command, { usage, summary, example, flags: groups, load }: CommandEntry): void {
  const command = program.command(usage).description(summary);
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
      refuseStrayArguments(command);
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
