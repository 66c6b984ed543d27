// Messages are written once, with the command's flags. The library's builds name the options in their place. That is
// done to our source text, so that a column called "--from" stays as it is in any message that quotes it.
import { readdirSync, readFileSync } from "node:fs";

/** Every key in a file of schemas. Any other flag is another program's, such as Node's. */
const OPTIONS = new Set(
  readdirSync("packages")
    .flatMap((name) =>
      readdirSync(`packages/${name}/src`, { recursive: true }).map((file) => `packages/${name}/src/${file}`),
    )
    .filter((path) => path.endsWith(".ts"))
    .map((path) => readFileSync(path, "utf8"))
    .filter((code) => code.includes('from "zod"'))
    .flatMap((code) => code.match(/\b\w+(?=: )/g) ?? []),
);

/** A flag, and its value where that is a number or a fixed word. CSS variables and whole commands stay. */
const FLAG =
  /(?<=^|[\s(])(?<!var\(|causeflow [\w-]+ )--(no-)?([a-z]{2,}(?:-[a-z]+)*)(?: (\d+\b|(?:none|auto-returns|auto|kernel|wasm|tensorflow|point|comma)\b))?/g;

/** "--top-variance" becomes `topVariance`, and "--transform none" `transform: "none"`. */
export function withOptionNames(text, escaped = (plain) => plain) {
  return text.replace(FLAG, (whole, negated, flag, value = negated && "false") => {
    const name = flag.replace(/-(.)/g, (_, letter) => letter.toUpperCase());
    if (!OPTIONS.has(name)) return whole;
    const setting = value ? `${name}: ${/^(\d+|false)$/.test(value) ? value : `"${value}"`}` : name;
    return escaped(`\`${setting}\``);
  });
}

/** Where the text of each string and template lies, in order. */
function textsIn(node) {
  if (typeof node !== "object" || node === null) return [];
  if (node.type === "Literal") return typeof node.value === "string" ? [[node.start + 1, node.end - 1]] : [];
  if (node.type !== "TemplateElement") return Object.values(node).flatMap(textsIn);
  // A TypeScript element's span has its opening mark too.
  return [[node.start + 1, node.start + 1 + node.value.raw.length]];
}

export const optionNames = {
  name: "option-names",
  transform: {
    filter: { id: { include: /packages\/[^/]+\/src\/.*\.ts$/, exclude: /\/generated\// }, code: /--[a-z]{2}/ },
    handler(code) {
      const spans = textsIn(this.parse(code, { lang: "ts" })).sort(([a], [b]) => b - a);
      const reword = (text) => withOptionNames(text, (plain) => plain.replace(/[`"]/g, "\\$&"));
      return spans.reduce(
        (text, [start, end]) => text.slice(0, start) + reword(text.slice(start, end)) + text.slice(end),
        code,
      );
    },
  },
};
