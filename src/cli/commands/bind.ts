import { type Command, Option } from "commander";
import { type BindingFields, bindingFrom, describeBinding, takeAction } from "../binding-text.js";
import { askLibrary } from "../library.js";
import { type JsonOption, jsonFlag, report } from "../output.js";

type Options = JsonOption & BindingFields;

export function define(command: Command): void {
  command
    .argument(
      "<gesture>",
      "a name, or directions such as down-left; modifiers go first: ctrl+circle",
    )
    .argument("<action>");
  takeAction(command)
    .option("--class <class>", "only in windows of this class")
    .option("--title <text>", "only in windows whose title has this text")
    .addOption(
      new Option("--focus <where>", "only while a front end has focus").choices([
        "window",
        "input",
      ]),
    )
    .option("--label <text>", "what the hint shows")
    .option(...jsonFlag)
    .action(async (gesture: string, action: string, words: string[], options: Options) => {
      const { json, ...fields } = options;
      const binding = await bindingFrom(action, words, fields);
      await askLibrary("gestures.bind", { gesture, binding });
      report({ json }, { gesture, binding }, `${gesture} → ${describeBinding(binding)}`);
    });
}
