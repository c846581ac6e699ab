import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { WebSocketServer } from "ws";
import { limits } from "../../client/index.js";
import { foreignness, isSecret, securityHeaders } from "./access.js";
import { Bridge } from "./bridge.js";

export interface Panel {
  /** The link, with the secret. */
  url: string;
  /** Leads to `url` once. For a browser's command line, which other users can read. */
  oneTimeUrl: string;
}

interface Reply {
  status: number;
  headers: Record<string, string>;
  body: string | Buffer;
}

const newSecret = (): string => randomBytes(24).toString("base64url");
const noSecret = "This link lacks the panel's secret. Use the one that `flickmux panel` printed.";

function reply(status: number, body: Reply["body"], type = "text/plain"): Reply {
  return { status, headers: { "Content-Type": `${type}; charset=utf-8` }, body };
}

/** The secret goes in each link. A cookie would be sent to every other port on loopback. */
function loadPage(token: string): Map<string, Reply> {
  const read = (name: string): Buffer => readFileSync(new URL(`page/${name}`, import.meta.url));
  const html = String(read("index.html")).replace(/"\/panel\.(js|css)/g, `$&?token=${token}`);
  return new Map([
    ["/", reply(200, html, "text/html")],
    ["/panel.js", reply(200, read("panel.js"), "text/javascript")],
    ["/panel.css", reply(200, read("panel.css"), "text/css")],
  ]);
}

function targetOf({ url = "" }: IncomingMessage): { path: string; query: URLSearchParams } {
  const [path = "", ...query] = url.split("?");
  return { path, query: new URLSearchParams(query.join("?")) };
}

/** Serves the page and its WebSocket on loopback. Port 0 takes a free one. */
export async function servePanel(workspace: string, port: number): Promise<Panel> {
  const token = newSecret();
  const firstTicket = newSecret();
  let ticket = firstTicket;
  const files = loadPage(token);

  function refusalOf(request: IncomingMessage): string | null {
    const given = targetOf(request).query.get("token");
    return foreignness(request) ?? (isSecret(given, token) ? null : noSecret);
  }

  function answer(request: IncomingMessage): Reply {
    const { path, query } = targetOf(request);
    if (!foreignness(request) && isSecret(query.get("ticket"), ticket)) {
      ticket = newSecret();
      return { status: 303, headers: { Location: `/?token=${token}` }, body: "" };
    }
    const refusal = refusalOf(request);
    return refusal
      ? reply(403, refusal)
      : (files.get(path) ?? reply(404, "There is no such page."));
  }

  const server = createServer((request, response) => {
    const { status, headers, body } = answer(request);
    response.writeHead(status, { ...securityHeaders, ...headers }).end(body);
  });
  server.listen(port, "127.0.0.1");
  await once(server, "listening");

  new WebSocketServer({
    server,
    path: "/ws",
    maxPayload: limits.frameBytes,
    verifyClient: ({ req }, decide) => {
      const refusal = refusalOf(req);
      decide(refusal === null, 403, refusal ?? undefined);
    },
  }).on("connection", (socket, request) => {
    new Bridge(socket, targetOf(request).query.get("workspace") ?? workspace);
  });

  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { url: `${origin}/?token=${token}`, oneTimeUrl: `${origin}/?ticket=${firstTicket}` };
}
