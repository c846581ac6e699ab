import type * as acp from "@agentclientprotocol/sdk/unstable";
import { toFailure } from "../../protocol/errors.js";
import { LoginNeeded, type Peer } from "./peer.js";

export interface Session {
  id: string;
  configOptions?: acp.SessionConfigOption[] | null | undefined;
  isResumed: boolean;
  /** Why it is a new one, though another was to be resumed. */
  loss?: string;
}

/** Goes on with a conversation if the agent can, and begins one otherwise. */
export async function openSession(
  peer: Peer,
  resumeId: string | null,
  mcpServers: acp.McpServer[],
): Promise<Session> {
  const place = { cwd: process.cwd(), mcpServers };
  const begin = async (why?: string): Promise<Session> => {
    const { sessionId, configOptions } = await peer.requestSoon("session/new", place);
    const loss = why && `this is a new conversation, since ${why}`;
    return { id: sessionId, configOptions, isResumed: false, ...(loss && { loss }) };
  };
  if (!resumeId) return begin();

  const method = peer.resumeMethod;
  if (!method) return begin("the agent cannot resume one");
  try {
    const resumed = await peer.requestSoon(method, { ...place, sessionId: resumeId });
    return { id: resumeId, configOptions: resumed?.configOptions, isResumed: true };
  } catch (error) {
    if (error instanceof LoginNeeded || !peer.isOpen) throw error;
    return begin(`the agent could not resume the last: ${toFailure(error).message}`);
  }
}

export function modelOf({ configOptions }: Session): string | undefined {
  const option = configOptions?.find(({ category }) => category === "model");
  return option?.type === "select" ? option.currentValue : undefined;
}
