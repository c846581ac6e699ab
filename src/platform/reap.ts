// Run by the reaper after its process has died. Its environment has the lineages of the families to end.
import { setTimeout as delay } from "node:timers/promises";
import { hangUp, killFamily } from "./family.js";
import { hangUpGraceMs } from "./processes.js";
import { ordersIn } from "./reaper.js";

await Promise.all(
  ordersIn(process.env).map(async (order) => {
    const lineage = await hangUp(order);
    await delay(hangUpGraceMs);
    await killFamily(lineage);
  }),
);
