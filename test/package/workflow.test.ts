import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import which from "which";
import { fromCondaForge } from "./programs.js";

test("the GitHub workflow passes actionlint", () => {
  const actionlint =
    which.sync("actionlint", { nothrow: true }) ?? `${fromCondaForge("actionlint")}/bin/actionlint`;
  const verdict = spawnSync(actionlint, [".github/workflows/ci.yml"], { encoding: "utf8" });
  expect(verdict).toMatchObject({ status: 0, stdout: "" });
}, 300_000);
