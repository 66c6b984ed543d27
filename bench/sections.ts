type Loader<Options> = () => Promise<{ default: (options: Options) => Promise<void> }>;

/** Runs the sections that were asked for, or all if none was. */
export async function runSections<Options>(
  sections: Record<string, Loader<Options>>,
  asked: string[],
  options: Options,
): Promise<void> {
  const names = Object.keys(sections);
  const unknown = asked.filter((name) => !names.includes(name));
  if (unknown.length > 0) {
    console.error(`Unknown section ${unknown.join(", ")}. The sections are ${names.join(", ")}.`);
    process.exit(2);
  }
  for (const name of asked.length > 0 ? asked : names) await (await sections[name]()).default(options);
}
