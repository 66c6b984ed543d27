import { rankEdges } from "@causeflow/causeflow";
import { createRandom } from "@causeflow/numerics";
import { rankAmong } from "@causeflow/search";
import { describe, expect, it } from "vitest";

const random = createRandom(3);
const noise = (rows) => Array.from({ length: rows }, () => random.gaussian());

describe("a ranking", () => {
  it("lists a lead at its lag, and not a series' own past", async () => {
    const [x, y, z] = [noise(300), noise(300), noise(300)];
    for (let day = 2; day < 300; day++) y[day] += 0.6 * y[day - 1] + 0.5 * x[day - 2];
    const date = x.map((_, day) => new Date(Date.UTC(2020, 0, 1 + day)).toISOString().slice(0, 10));
    const ranking = await rankEdges({ date, x, y, z }, { lags: 2, workers: 1 });
    expect(ranking[0]).toMatchObject({ source: "x_lag2", target: "y" });
    expect(ranking.filter(({ source, target }) => source.startsWith(target))).toEqual([]);
    const allowed = await rankEdges({ date, x, y, z }, { lags: 2, workers: 1, regulators: ["z"] });
    expect(new Set(allowed.map(({ source }) => source))).toEqual(new Set(["z", "z_lag1", "z_lag2"]));
  });

  const wide = Object.fromEntries(Array.from({ length: 6 }, (_, at) => [`g${at}`, noise(40)]));

  it("ends with a notice when the run is stopped", async () => {
    const [stopping, codes] = [new AbortController(), []];
    const onEvent = (event) => {
      if (event.type === "notice") codes.push(event.notice.code);
      if (event.type === "stage") stopping.abort();
    };
    expect(await rankEdges(wide, { workers: 1, stop: stopping.signal, onEvent })).toEqual([]);
    expect(codes).toContain("stopped");
  });

  it("has, at a stop, the effects that were done", async () => {
    let soFar = () => ({ ranking: [] });
    const ask = {
      ifStopped: (make) => {
        soFar = make;
      },
      async tasks(_dataset, _kind, _inputs, onAnswer) {
        if (!onAnswer) return [[[1], [0]]];
        onAnswer([{ effect: 1, credits: [0.25] }]);
        throw new Error("halted");
      },
    };
    const contest = {
      dataset: { variables: [{ name: "a" }, { name: "b" }] },
      effects: [0, 1],
      causes: [0, 1],
      forbids: () => false,
    };
    await expect(rankAmong({}, ask, contest)).rejects.toThrow("halted");
    expect(soFar().ranking).toMatchObject([{ source: "a", target: "b" }]);
  });

  it("is refused when the run is aborted", async () => {
    await expect(rankEdges(wide, { workers: 1, signal: AbortSignal.abort() })).rejects.toThrow(/abort/i);
  });
});
