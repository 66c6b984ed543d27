// The rules of docs/architecture.md that the compiler does not hold.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { dirname, join } from "node:path/posix";
import { expect, test } from "vitest";
import { ROOT } from "./sandbox.js";

/** Each imports only those before it. */
const PACKAGES = [
  ...["core", "numerics", "graph", "read", "regression", "prepare", "independence", "mechanisms", "mixtures", "pc"],
  ...["orientation", "refinement", "stage", "search", "hidden", "time", "experiments", "verdict", "effects"],
  ...["questions", "pipeline", "runtime-node", "formats", "report", "simulation", "causeflow", "cli"],
];
/** The two files of causeflow are those that a browser's build replaces. */
const NODE_ONLY = /^packages\/(runtime-node\/|cli\/|causeflow\/src\/(host|files)\.ts$)/;

const read = (path) => readFileSync(join(ROOT, path), "utf8");
const manifestOf = (name) => JSON.parse(read(`packages/${name}/package.json`));
const ourPackage = (specifier) => /^@causeflow\/([^/]+)/.exec(specifier)?.[1];

function importsIn(owner, part) {
  const folder = `packages/${owner}/${part}`;
  const names = existsSync(join(ROOT, folder)) ? readdirSync(join(ROOT, folder), { recursive: true }) : [];
  return names
    .map((name) => `${folder}/${name.replaceAll("\\", "/")}`)
    .filter((file) => file.endsWith(".ts") && !file.includes("/generated/"))
    .flatMap((file) =>
      Array.from(
        read(file).matchAll(/(?:^(?:import|export|})[^"\n]* from |^import |\bimport\()"([^"]+)"/gm),
        (match) => ({
          owner,
          file,
          specifier: match[1],
        }),
      ),
    );
}

const imports = PACKAGES.flatMap((owner) => importsIn(owner, "src"));
const breaches = (isBreach, among = imports) =>
  among.filter(isBreach).map(({ file, specifier }) => `${file} imports ${specifier}`);
const leavesPackage = ({ owner, file, specifier }) =>
  specifier.startsWith(".") && !join(dirname(file), specifier).startsWith(`packages/${owner}/`);

test("every package is listed, and opens its index alone", () => {
  expect(readdirSync(join(ROOT, "packages")).sort()).toEqual(PACKAGES.toSorted());
  for (const name of PACKAGES) expect(manifestOf(name).exports).toEqual({ ".": "./src/index.ts" });
  expect(imports).toContainEqual({ owner: "cli", file: "packages/cli/src/terminal.ts", specifier: "node:fs" });
});

test("a package imports only earlier ones, and only through their index", () => {
  const isLater = ({ owner, specifier }) => PACKAGES.indexOf(ourPackage(specifier)) >= PACKAGES.indexOf(owner);
  expect(breaches(isLater)).toEqual([]);
  expect(breaches((found) => leavesPackage(found) || /^@causeflow\/.*\//.test(found.specifier))).toEqual([]);
});

test("nothing that a browser loads imports Node's modules", () => {
  const needsNode = (specifier) => isBuiltin(specifier) || ourPackage(specifier) === "runtime-node";
  expect(breaches(({ file, specifier }) => needsNode(specifier) && !NODE_ONLY.test(file))).toEqual([]);
});

test("a package declares those that it imports, since turbo's cache goes by that", () => {
  const isUndeclared = ({ owner, specifier }) =>
    ourPackage(specifier) && !(specifier in manifestOf(owner).dependencies);
  expect(breaches(isUndeclared)).toEqual([]);
});

test("tests that turbo caches by their own package's sources import no others", () => {
  const below = (name) => [
    name,
    ...Object.keys(manifestOf(name).dependencies)
      .flatMap((key) => ourPackage(key) ?? [])
      .flatMap(below),
  ];
  const { tasks } = JSON.parse(read("turbo.json"));
  for (const owner of PACKAGES.filter((name) => `@causeflow/${name}#test` in tasks)) {
    const allowed = [undefined, "numerics", ...below(owner)];
    const isOutside = (found) => leavesPackage(found) || !allowed.includes(ourPackage(found.specifier));
    expect(breaches(isOutside, importsIn(owner, "test"))).toEqual([]);
  }
});
