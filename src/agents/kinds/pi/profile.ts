import type { Profile } from "../profile.js";

export const profile: Profile = {
  name: "Pi",
  configDir: {
    variable: "PI_CODING_AGENT_DIR",
    usual: ".pi/agent",
    settings: {
      "settings.json": "{}\n",
      "models.json": '{ "providers": {} }\n',
      extensions: null,
      git: null,
      npm: null,
    },
  },
  projectSettings: [".pi"],
  goodAt: "planning",
  forks: true,
  testedVersion: "1.10.0",
};
