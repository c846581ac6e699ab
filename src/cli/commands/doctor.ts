import type { Command } from "commander";
import { examine, type RunningService, type SilentService } from "../../doctor/doctor.js";
import type { Finding } from "../../doctor/finding.js";
import { resolvePaths } from "../../platform/paths.js";
import { hasCode, toFailure } from "../../protocol/errors.js";
import { connectOrFail, using } from "../connection.js";
import { type JsonOption, jsonFlag, report } from "../output.js";

const labels = { ok: "ok  ", warning: "warn", failure: "FAIL" };

export function define(command: Command): void {
  command.option(...jsonFlag).action(async (options: JsonOption) => {
    const findings: Finding[] = [];
    for await (const finding of examine(resolvePaths(), await askService())) {
      findings.push(finding);
      if (!options.json) report({}, null, describe(finding));
    }
    const failures = findings.filter(({ level }) => level === "failure").length;
    const healthy = failures === 0;
    const verdict = healthy ? "\nNo check failed." : `\n${failures} of ${findings.length} failed.`;
    report(options, { healthy, findings }, verdict);
    if (!healthy) process.exitCode = 1;
  });
}

async function askService(): Promise<RunningService | SilentService | null> {
  try {
    return await using(connectOrFail(), async (client) => {
      const { input, remotes } = await client.request("state.get", {});
      const files = await client.request("service.get", {}).catch(() => null);
      const { pid, version } = client.connection;
      return { pid, version, input, remotes, files };
    });
  } catch (error) {
    return hasCode(error, "not_running") ? null : { silence: toFailure(error).message };
  }
}

function describe(finding: Finding): string {
  const fix = finding.level === "ok" ? "" : `\nFix: ${finding.fix}`;
  const text = `${finding.check}: ${finding.message}${fix}`;
  return `${labels[finding.level]}  ${text.replaceAll("\n", "\n      ")}`;
}
