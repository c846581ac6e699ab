// npm's prepare step: compiles the TypeScript for a tarball, a git URL or a link.
import { execSync } from "node:child_process";
import { existsSync } from "node:fs";

const run = (command) => execSync(command, { stdio: ["ignore", 2, 2] });

// npm 11 passes this on from a global install, and then refuses it in any other.
delete process.env.npm_config_allow_scripts;

// For a global install from git, npm leaves the clone without its dependencies. It also drops
// uiohook-napi, whose types the compiler needs, where that does not load.
if (!["typescript", "uiohook-napi"].every((name) => existsSync(`node_modules/${name}`))) {
  run("npm ci --global=false --prefix . --include=dev --ignore-scripts --dry-run=false");
}
run("npm run -s build:ts");
