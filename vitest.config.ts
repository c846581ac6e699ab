import { defineConfig } from "vitest/config";

export default defineConfig(({ mode }) => ({
  test: {
    include: ["test/**/*.test.ts"],
    // These need the real agent CLIs and a browser: npm run test:agents, npm run test:desktop
    exclude: ["agents", "desktop"].filter((name) => name !== mode).map((name) => `test/${name}/**`),
    // A hook under test must not follow the lock of the real session.
    env: { DBUS_SYSTEM_BUS_ADDRESS: "disabled:" },
    // Tests wait for events from real processes; the limit only bounds a failure.
    testTimeout: mode === "agents" ? 180_000 : 60_000,
    expect: { poll: { timeout: 30_000 } },
    hookTimeout: 60_000,
  },
}));
