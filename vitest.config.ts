import { defineConfig } from "vitest/config";

/** These are slow, or need more than Xvfb. Each has its own script in package.json. */
const suites = {
  agents: "agents/real",
  chat: "chat",
  commands: "commands",
  containers: "containers",
  desktop: "desktop",
  panel: "panel",
  package: "package",
  platforms: "platforms",
  recovery: "recovery",
  remotes: "remotes",
  sandbox: "sandbox",
  soak: "soak",
  terminal: "terminal",
};

export default defineConfig(({ mode }) => ({
  test: {
    include: ["test/**/*.test.ts"],
    exclude: Object.entries(suites)
      .filter(([name]) => name !== mode)
      .map(([, folder]) => `test/${folder}/**`),
    // These suites mostly wait for other processes, so they gain from more workers than cores.
    ...(["test", "commands", "recovery", "remotes", "terminal"].includes(mode) && {
      maxWorkers: 4,
    }),
    // A hook under test must not follow the lock of the real session.
    env: { DBUS_SYSTEM_BUS_ADDRESS: "disabled:" },
    // Tests wait for events from real processes; the limit only bounds a failure.
    testTimeout: mode === "agents" || mode === "panel" ? 180_000 : 60_000,
    expect: { poll: { timeout: 30_000 } },
    hookTimeout: 60_000,
  },
}));
