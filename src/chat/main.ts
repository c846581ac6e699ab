// The program that a `model` or `acp` agent runs in. Its argument is a file of `ChatSettings`.
import { readFileSync } from "node:fs";
import type { ChatSettings } from "../agents/drivers/chat/settings.js";
import { toFailure } from "../protocol/errors.js";
import { Chat } from "./chat.js";
import type { OpenEngine } from "./engine.js";
import { Keys } from "./keys.js";

const settings: ChatSettings = JSON.parse(readFileSync(process.argv[2] ?? "", "utf8"));
const { stdin, stdout } = process;
stdin.setRawMode(true);
const chat = new Chat(stdout, settings.rounds);
const keys = new Keys();
stdin.setEncoding("utf8").on("data", (data: string) => {
  for (const input of keys.read(data)) chat.press(input);
});
process.on("uncaughtException", (error) => chat.fail(toFailure(error).message));

const { open }: { open: OpenEngine } = await import(`./${settings.definition.kind}/engine.js`);
chat.begin(await open(settings, chat));
