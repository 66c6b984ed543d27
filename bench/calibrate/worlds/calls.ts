// Delays that add up along the calls of a system.
import { ascending } from "@causeflow/graph";
import { type Random, subtract } from "@causeflow/numerics";
import { drawOne } from "@causeflow/simulation";
import { chance, filled, repeated, spanning, type Values } from "./draws.js";
import { wire } from "./wiring.js";
import { columnsAmong, nameOfNode, truthAmong, type World } from "./world.js";

/** A part's gauge averages all its calls, but a caller waits only for its own. Parts on one host are slow together. */
export function callTable(random: Random): World {
  const [parts, rows] = [Math.round(spanning(random, 5, 22)), Math.round(spanning(random, 300, 1500))];
  const wiring = wire(random, parts, drawOne(random, ["line", "random", "hubs"] as const), random.between(0.8, 1.3));
  const [wildness, pooling, gaps] = [
    random.between(0.3, 1.4),
    drawOne(random, [0, 0.5, 1]),
    drawOne(random, [0, 0, 0.3]),
  ];
  const delays = (size: number): Values => filled(rows, () => size * Math.exp(wildness * random.gaussian()));
  const hosts = repeated(1 + random.below(4), () => ({ load: delays(1), members: [] as string[] }));
  const crowding = random.between(0, 0.6);
  /** By part and then by caller. */
  const waits: Map<number, Values>[] = [];
  const readings = wiring.map((callees, part) => {
    const common = delays(spanning(random, callees.length > 0 ? 0.02 : 0.3, 2));
    for (const callee of callees) subtract(common, -random.between(0.3, 1), waits[callee].get(part) as Values);
    if (chance(random, crowding)) {
      const host = drawOne(random, hosts);
      subtract(common, -spanning(random, 0.2, 2), host.load);
      host.members.push(nameOfNode(part));
    }
    const callers = [...wiring.keys()].filter((caller) => wiring[caller].includes(part));
    const apart = chance(random, pooling) ? spanning(random, 0.5, 5) : 0;
    waits[part] = new Map(callers.map((caller) => [caller, delays(apart).map((own, row) => own + common[row])]));
    const all = callers.length > 0 ? [...waits[part].values()] : [common];
    return filled(rows, (row) => all.reduce((sum, own) => sum + own[row], 0) / all.length);
  });
  const shown = ascending(random.shuffled(wiring.keys()).slice(chance(random, 0.3) ? Math.floor(parts / 5) : 0));
  const truth = truthAmong(wiring, shown);
  for (const { members } of hosts) truth.addBroad(members);
  const values = readings.map((own) => {
    const [blur, idle] = [spanning(random, 0.003, 0.2), chance(random, gaps) ? random.between(0.05, 0.6) : 0];
    return own.map((value) => (chance(random, idle) ? Number.NaN : value * Math.exp(blur * random.gaussian())));
  });
  return { columns: columnsAmong(values, shown), truth, options: {} };
}
