import { createHash, timingSafeEqual } from "node:crypto";
import type { IncomingMessage } from "node:http";

/**
 * Why a request did not come from the panel's own page, or null. A foreign Host is a site that has
 * pointed its name at loopback. Only programs other than browsers can leave out a socket's Origin.
 */
export function foreignness({ headers, socket }: IncomingMessage): string | null {
  const hosts = ["127.0.0.1", "localhost"].map((name) => `${name}:${socket.localPort}`);
  if (!hosts.includes(headers.host ?? "")) return "The panel answers only to 127.0.0.1.";
  if (headers.origin !== undefined && headers.origin !== `http://${headers.host}`) {
    return "The panel answers only to its own page.";
  }
  return null;
}

/** Takes the same time however much of the secret is right. */
export function isSecret(given: string | null, secret: string): boolean {
  const digest = (text: string): Buffer => createHash("sha256").update(text).digest();
  return given !== null && timingSafeEqual(digest(given), digest(secret));
}

const policy = [
  "default-src 'none'",
  "script-src 'self'",
  // xterm.js styles its cells inline. No style can fetch anything under the other rules.
  "style-src 'self' 'unsafe-inline'",
  "img-src data:",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  "require-trusted-types-for 'script'",
  "trusted-types 'none'",
];

export const securityHeaders = {
  "Content-Security-Policy": policy.join("; "),
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Resource-Policy": "same-origin",
  "Referrer-Policy": "no-referrer",
  "X-Content-Type-Options": "nosniff",
  "Cache-Control": "no-store",
};
