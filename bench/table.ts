/** Prints a Markdown table under a heading. Numbers get `digits` decimals; pass a string for any other format. */
export function printTable(title: string, header: string[], rows: (string | number)[][], digits = 2): void {
  const lines = [header, header.map(() => "---"), ...rows].map((cells) =>
    cells.map((cell) => (typeof cell === "number" ? cell.toFixed(digits) : cell)).join(" | "),
  );
  console.log(`### ${title}\n\n${lines.map((line) => `| ${line} |`).join("\n")}\n`);
}
