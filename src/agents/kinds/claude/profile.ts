import type { Profile } from "../profile.js";

export const profile: Profile = {
  name: "Claude Code",
  configDir: {
    variable: "CLAUDE_CONFIG_DIR",
    usual: ".claude",
    besideUsual: ".claude.json",
    settings: {
      "settings.json": "{}\n",
      agents: null,
      commands: null,
      hooks: null,
      local: null,
      plugins: null,
      skills: null,
    },
  },
  projectSettings: [".claude"],
  goodAt: "reviewing",
  forks: true,
  testedVersion: "2.1.358",
  marks: /^(CLAUDECODE|CLAUDE_CODE_ENTRYPOINT|CLAUDE_CODE_SSE_PORT)$/,
  loadRecordFormat: () => import("./usage.js"),
};
