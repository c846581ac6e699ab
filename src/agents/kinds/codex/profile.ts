import type { Profile } from "../profile.js";

export const profile: Profile = {
  name: "Codex",
  configDir: {
    variable: "CODEX_HOME",
    usual: ".codex",
    trustIn: "config.toml",
    settings: { "config.toml": "", "hooks.json": "{}\n", ".env": "", packages: null, rules: null },
  },
  projectSettings: [".codex"],
  goodAt: "writing",
  forks: true,
  testedVersion: "0.177.3",
  marks: /^(CODEX_SANDBOX.*|CODEX_THREAD_ID)$/,
  loadRecordFormat: () => import("./usage.js"),
};
