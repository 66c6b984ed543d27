// Writes simulated daily prices to the current folder: a file for each asset in prices/, and the true graph of their
// returns, market.csv; two series whose link turns round, regimes.csv; and a market with an instrument, fish.csv.
// docs/finance.md analyses them. Run: node examples/finance-data.mjs
import { mkdirSync, writeFileSync } from "node:fs";
import { simulate } from "causeflow";

const DAYS = 1500;
const LISTED_ON_DAY = 300;

// A graph without edges is a supply of independent, seeded noise.
const supply = Object.values(
  simulate({ model: "dag-lingam", noise: "laplace", variables: 7, edges: 0, rows: DAYS }).columns,
);

// All assets are calm and wild together.
let logScale = 0;
const scale = Array.from(supply.pop(), (shock) => {
  logScale = 0.98 * logScale + 0.08 * shock;
  return 0.01 * Math.exp(logScale);
});
const returns = (mean) => Array.from(supply.pop(), (shock, day) => mean(day) + scale[day] * shock);

// Daily log returns. The airline answers to the oil price a day late.
const INDEX = returns(() => 0);
const OIL = returns(() => 0);
const BANK = returns((day) => 1.1 * INDEX[day]);
const DRILLER = returns((day) => 0.7 * INDEX[day] + 0.8 * OIL[day]);
const AIRLINE = returns((day) => 0.9 * INDEX[day] - 0.6 * (OIL[day - 1] ?? 0));
const FINTECH = returns((day) => 0.7 * BANK[day]);
const market = ["INDEX,BANK", "INDEX,DRILLER", "OIL,DRILLER", "INDEX,AIRLINE", "OIL_lag1,AIRLINE", "BANK,FINTECH"];

// Each file looks like a download: a title, the newest day first, separators in the thousands, and a late listing.
const dollars = new Intl.NumberFormat("en-US", { minimumFractionDigits: 2, maximumFractionDigits: 2 });
function prices(series) {
  let price = 1000;
  return series.map((change) => {
    price *= Math.exp(change);
    return `"${dollars.format(price)}"`;
  });
}
const weekday = (day) => new Date(Date.UTC(2018, 0, 1 + day + 2 * Math.floor(day / 5))).toISOString().slice(0, 10);
const write = (path, lines) => writeFileSync(path, `${lines.join("\n")}\n`);

mkdirSync("prices", { recursive: true });
for (const [name, series] of Object.entries({ INDEX, OIL, BANK, DRILLER, AIRLINE, FINTECH })) {
  const rows = prices(series).map((price, day) => `${weekday(day)},${price}`);
  const listed = rows.slice(name === "FINTECH" ? LISTED_ON_DAY : 0);
  write(`prices/${name}.csv`, ["Simulated closing prices", "", `Date,${name}`, ...listed.reverse()]);
}
write("market.csv", ["source,target", ...market]);

const [stocks, own, waves, supplied, wanted] = Object.values(
  simulate({ variables: 5, edges: 0, rows: DAYS, noise: "gaussian", seed: 2 }).columns,
);
const table = (path, header, rowOf) =>
  write(path, [header, ...Array.from({ length: DAYS }, (_, day) => rowOf(day).join())]);

// Yields move against stocks for 900 days, and then with them.
table("regimes.csv", "date,stocks,yields", (day) => [
  weekday(day),
  stocks[day],
  (day < 900 ? -0.5 : 0.5) * stocks[day] + own[day],
]);

// Rough seas raise the price. Demand, which nobody measured, raises both the price and the sales.
table("fish.csv", "waves,price,sales", (day) => {
  const price = 0.8 * waves[day] + wanted[day] + 0.5 * supplied[day];
  return [waves[day], price, -0.5 * price + 1.5 * wanted[day] + 0.5 * own[day]];
});
console.log("Wrote prices/, market.csv, regimes.csv and fish.csv");
