import { defineConfig } from "vitest/config";

export default defineConfig(({ mode }) => ({
  test: {
    include: ["test/**/*.test.ts"],
    // These need the real agent CLIs, a browser, the npm registry or emulators. Each has a script: npm run test:NAME
    exclude: ["agents", "desktop", "package", "platforms"]
      .filter((name) => name !== mode)
      .map((name) => `test/${name}/**`),
    // A hook under test must not follow the lock of the real session.
    env: { DBUS_SYSTEM_BUS_ADDRESS: "disabled:" },
    // Tests wait for events from real processes; the limit only bounds a failure.
    testTimeout: mode === "agents" ? 180_000 : 60_000,
    expect: { poll: { timeout: 30_000 } },
    hookTimeout: 60_000,
  },
}));
