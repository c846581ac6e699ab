import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

const identity = "[user]\nname = Test\nemail = test@example.invalid\n";

/** Git and files in a folder, as a user of `instance` has them. */
export function checkout(instance, folder) {
  const git = (...args) =>
    execFileSync("git", args, { cwd: folder, env: instance.env, encoding: "utf8" }).trimEnd();
  const write = (files) => {
    for (const [name, text] of Object.entries(files)) {
      mkdirSync(dirname(join(folder, name)), { recursive: true });
      writeFileSync(join(folder, name), text);
    }
  };
  return {
    folder,
    git,
    write,
    read: (name) =>
      existsSync(join(folder, name)) ? readFileSync(join(folder, name), "utf8") : null,
    commit(files) {
      write(files);
      git("add", "--all");
      git("commit", "--quiet", "--message", Object.keys(files).join(" "));
    },
    /** All that git could tell has changed. */
    snapshot: () => [
      git("for-each-ref"),
      git("status", "--porcelain=v2", "--branch", "--ignored"),
      git("diff", "HEAD"),
      git("stash", "list"),
    ],
  };
}

export function repository(instance, name, files) {
  instance.write(".gitconfig", identity);
  mkdirSync(instance.file(name));
  const made = checkout(instance, instance.file(name));
  made.git("init", "--quiet", "--initial-branch=main");
  made.commit(files);
  return made;
}
