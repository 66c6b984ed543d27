// Writes simulated daily prices to the current folder: prices.csv, and the true graph of their returns, market.csv.
// docs/finance.md analyses them. Run: node examples/finance-data.mjs
import { writeFileSync } from "node:fs";
import { simulate } from "causeflow";

const DAYS = 1500;
const LISTED_ON_DAY = 300;

// A graph without edges is a supply of independent, seeded noise.
const supply = Object.values(
  simulate({ model: "dag-lingam", noise: "laplace", variables: 6, edges: 0, rows: DAYS }).columns,
);
const returns = (mean) => Array.from(supply.pop(), (shock, day) => mean(day) + 0.01 * shock);

// Daily log returns. The airline answers to the oil price a day late.
const INDEX = returns(() => 0);
const OIL = returns(() => 0);
const BANK = returns((day) => 1.1 * INDEX[day]);
const DRILLER = returns((day) => 0.7 * INDEX[day] + 0.8 * OIL[day]);
const AIRLINE = returns((day) => 0.9 * INDEX[day] - 0.6 * (OIL[day - 1] ?? 0));
const FINTECH = returns((day) => 0.7 * BANK[day]);
const market = ["INDEX,BANK", "INDEX,DRILLER", "OIL,DRILLER", "INDEX,AIRLINE", "OIL_lag1,AIRLINE", "BANK,FINTECH"];

// The file looks like a download: a title, the newest day first, separators in the thousands, and a late listing.
const dollars = new Intl.NumberFormat("en-US", { minimumFractionDigits: 2, maximumFractionDigits: 2 });
function prices(series) {
  let price = 1000;
  return series.map((change) => {
    price *= Math.exp(change);
    return `"${dollars.format(price)}"`;
  });
}
const assets = { INDEX, OIL, BANK, DRILLER, AIRLINE, FINTECH };
const columns = Object.values(assets).map(prices);
columns.at(-1).fill("", 0, LISTED_ON_DAY);
const weekday = (day) => new Date(Date.UTC(2018, 0, 1 + day + 2 * Math.floor(day / 5))).toISOString().slice(0, 10);
const rows = INDEX.map((_, day) => [weekday(day), ...columns.map((column) => column[day])].join(","));

const write = (path, lines) => writeFileSync(path, `${lines.join("\n")}\n`);
write("prices.csv", ["Simulated closing prices", "", `Date,${Object.keys(assets).join(",")}`, ...rows.reverse()]);
write("market.csv", ["source,target", ...market]);
console.log("Wrote prices.csv and market.csv");
