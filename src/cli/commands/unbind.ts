import { type Command, Option } from "commander";
import type { Binding } from "../../config/gestures.js";
import { describeBinding } from "../binding-text.js";
import { askLibrary } from "../library.js";
import { type JsonOption, jsonFlag, report } from "../output.js";

type Options = JsonOption & Pick<Binding, "focus" | "class" | "title"> & { general?: boolean };

export function define(command: Command): void {
  command
    .argument("<gesture>", "it loses all its bindings, unless the options name one")
    .option("--class <class>", "only the binding for windows of this class")
    .option("--title <text>", "only the binding for this title")
    .addOption(
      new Option("--focus <where>", "only the binding for this focus").choices(["window", "input"]),
    )
    .addOption(
      new Option("--general", "only the binding with no conditions").conflicts([
        "class",
        "title",
        "focus",
      ]),
    )
    .option(...jsonFlag)
    .action(async (gesture: string, { json, general, ...named }: Options) => {
      const conditions = general || Object.keys(named).length > 0 ? named : null;
      const { removed } = await askLibrary("gestures.unbind", { gesture, conditions });
      const text = `${gesture} is no longer bound${removed ? ` to ${describeBinding(removed)}` : ""}.`;
      report({ json }, { gesture, binding: null, removed }, text);
    });
}
