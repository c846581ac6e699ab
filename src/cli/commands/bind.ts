import { type Command, Option } from "commander";
import { type Binding, bindingKeyProblem } from "../../config/gestures.js";
import { actionNamed, describeBinding } from "../binding-text.js";
import { editGestures } from "../edit.js";
import { type JsonOption, jsonFlag, report } from "../output.js";

export function define(command: Command): void {
  command
    .argument("<gesture>", "a gesture's name, or directions such as down-left")
    .argument("<action>")
    .addOption(
      new Option("--focus <where>", "only while a front end has focus").choices([
        "window",
        "input",
      ]),
    )
    .option(...jsonFlag)
    .action(
      async (gesture: string, action: string, options: JsonOption & Pick<Binding, "focus">) => {
        const binding: Binding = { action: actionNamed(action), focus: options.focus };
        await editGestures((library) => {
          const problem = bindingKeyProblem(gesture, [...library.config.gestures.keys()]);
          if (problem) throw new Error(`Cannot bind "${gesture}": ${problem}`);
          library.bind(gesture, binding.focus ? binding : binding.action);
        });
        report(options, { gesture, binding }, `${gesture} → ${describeBinding(binding)}`);
      },
    );
}
