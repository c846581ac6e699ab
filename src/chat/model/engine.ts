import { randomUUID } from "node:crypto";
import type { Round } from "../../agents/drivers/chat/settings.js";
import { doorVariable } from "../../config/model.js";
import { latestAttachments } from "../../protocol/attachments.js";
import { refuse } from "../../protocol/errors.js";
import { limits } from "../../protocol/limits.js";
import type { OpenEngine, Prompt, Reply, Stage } from "../engine.js";
import { redactor } from "./keys.js";
import { Model } from "./model.js";
import { toolbox } from "./tools/toolbox.js";
import { ModelTurn } from "./turn.js";

export const open: OpenEngine = async (settings, surface) => {
  const { endpoints, keyVariables, instructions, allow } =
    settings.definition.model ?? refuse("It has no model.");
  const secrets = [...keyVariables, doorVariable];
  const redact = redactor(secrets, process.env);
  const [first, ...fallbacks] = endpoints.map((endpoint) => new Model(endpoint, redact));
  if (!first) refuse("It has no model that it may use here.");
  const onProblem = (text: string): void => surface.note(redact(text));
  const offersNow = endpoints.some(({ tools }) => tools)
    ? toolbox(settings, secrets, onProblem)
    : async () => [];
  let { rounds, attachments } = settings;
  let hasToldLimit = false;

  const answer = async (prompt: Prompt, stage: Stage): Promise<Reply> => {
    if (rounds.length > limits.rounds && !hasToldLimit) {
      hasToldLimit = true;
      stage.note(`The model is given only the last ${limits.rounds} rounds.`);
    }
    const round: Round = { prompt: prompt.text, reply: null, status: "interrupted" };
    const before = rounds;
    // One more than is sent, by which to know that some are left out.
    rounds = [...before.slice(-limits.rounds), round];
    attachments = latestAttachments(attachments, prompt.text);
    try {
      const reply = await new ModelTurn({
        instructions,
        allow,
        offers: await offersNow(stage.signal),
        rounds: before,
        attachments,
        redact,
        prompt,
        stage,
      }).takeTo(first, fallbacks);
      Object.assign(round, { reply: reply.text, status: "done" });
      return reply;
    } catch (error) {
      if (!stage.signal.aborted) round.status = "failed";
      throw error;
    }
  };

  const { model, baseUrl } = first.endpoint;
  const title = `${model} at ${new URL(baseUrl).host}`;
  return { title, sessionId: settings.resumeId ?? randomUUID(), answer };
};
