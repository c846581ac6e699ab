import * as z from "zod";

export const BaseUrl = z
  .url({
    protocol: /^https?$/,
    abort: true,
    error: "expected a URL that starts with http:// or https://",
  })
  .refine((text) => {
    const { username, password, search, hash } = new URL(text);
    return !(username || password || search || hash);
  }, "a base URL cannot hold a login, a ? or a #");

export const KeyVariable = z
  .string()
  .regex(/^[A-Za-z_]\w*$/, "expected the name of a variable, and not the key itself")
  .describe("The variable that holds its key. Without it, no key is sent.");

const Upstream = z.strictObject({
  model: z.string().min(1).describe("A model's name, in which * stands for any text."),
  baseUrl: BaseUrl,
  apiKeyEnv: KeyVariable.optional(),
});
export type Upstream = z.infer<typeof Upstream>;

export const Upstreams = z
  .array(Upstream)
  .default([])
  .describe("Where traced agents' requests for some models go instead. The first match counts.");

export const TraceSetting = z
  .union([z.boolean(), z.strictObject({ bodies: z.boolean().optional() })], {
    error: 'expected true, false or { "bodies": true }',
  })
  .describe("Sends its model requests through the proxy, and records them.");

export interface Trace {
  /** Whether whole requests and responses are stored. */
  bodies: boolean;
  upstreams: Upstream[];
}

export function traceOf(
  setting: z.infer<typeof TraceSetting> | undefined,
  upstreams: Upstream[],
): Trace | null {
  return setting ? { bodies: setting !== true && Boolean(setting.bodies), upstreams } : null;
}
