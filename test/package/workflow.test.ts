import { execFileSync, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import which from "which";

function findActionlint() {
  const own = "build/actionlint/bin/actionlint";
  const found = which.sync("actionlint", { nothrow: true });
  if (found || existsSync(own)) return found ?? own;
  const from = ["--override-channels", "--channel", "conda-forge", "actionlint"];
  execFileSync("micromamba", ["create", "--yes", "--prefix", "./build/actionlint", ...from]);
  return own;
}

test("the GitHub workflow passes actionlint", () => {
  const verdict = spawnSync(findActionlint(), [".github/workflows/ci.yml"], { encoding: "utf8" });
  expect(verdict).toMatchObject({ status: 0, stdout: "" });
}, 300_000);
