import { join } from "node:path";
import { isLocalOnly } from "../config/local-only.js";
import { projectOf, splitAgent, splitWorkspace } from "../protocol/addresses.js";
import { refuse } from "../protocol/errors.js";
import type { RequestId } from "../protocol/frames.js";
import { type Method, methods, type RequestOf } from "../protocol/methods.js";
import { withContext } from "../tasks/context.js";
import type { Peer } from "../transport/control-server.js";
import { farCardOf } from "./delegation/far-card.js";
import type { Directory, Located } from "./directory.js";
import { type FarRequest, farHandlers, passOn } from "./far-handlers.js";
import type { Home } from "./home.js";
import { pathOf } from "./mirror.js";
import type { Remote } from "./remote.js";
import { Shortcuts } from "./shortcut.js";
import { Visit } from "./visit.js";
import { persist, usualSeconds } from "./waiting.js";

/** About this service, its mouse and its desktop, whichever workspace they come from. */
const ownMethods =
  /^(?:(?:service|subscription|display|input|focus|areas|panel|action|strokes?|gestures|recording|config|remote)\.|terminal\.stamp|workspace\.list|turn\.running)/;
/** An agent that asks another is delegating, which this service counts. */
const askingMethods = /^(?:agent\.ask|turn\.start|turn\.wait)$/;
/** With these, a request that names no workspace does not mean the current one. */
const idFields = ["all", "session", "task", "turn", "turns", "revertId"];
/** As ids are shown. Fewer could also be the start of a turn of this machine. */
const idChars = 8;

type Fields = { workspace?: string | null; [field: string]: unknown };

interface Caller {
  peer: Peer;
  requestId: RequestId;
  token?: unknown;
}

/** Sends each request that is about another machine's workspace or agent to that machine. */
export class Gateway {
  readonly #visits = new Map<string, Map<Remote, Visit>>();
  /** The one that each front end has last told of its focus. */
  readonly #focused = new Map<string, { visit: Visit; workspace: string }>();
  readonly #shortcuts: Shortcuts;

  constructor(
    private readonly home: Home,
    private readonly directory: Directory,
  ) {
    this.#shortcuts = new Shortcuts(join(home.folder, "far-keys"));
  }

  /** Undefined if the request is for this machine. */
  route(method: Method, request: Fields, caller: Caller): Promise<unknown> | undefined {
    if (ownMethods.test(method)) return undefined;
    if (request.stream != null) return this.#onStream(method, request, caller);
    const hop = this.#toHop(method, request, caller);
    if (hop) return hop;
    // It is this service that asks all the others.
    if (method === "usage.get" && request.all && !request.agent) return undefined;
    const field = ["agent", "definition"].find((one) => this.directory.names(request[one]));
    if (field) {
      const isDelegation = askingMethods.test(method) && this.home.isAgent(caller.token);
      return isDelegation ? undefined : this.#toAgent(method, request, field, caller);
    }
    const isForCurrent = !request.workspace && !idFields.some((one) => request[one]);
    const { places } = this.home.surroundings();
    const far = splitWorkspace(isForCurrent ? places.current.folder : request.workspace);
    if (!far) return undefined;
    const remote = this.directory.get(far.machine);
    // A stream's first keys must not overtake its opening, so a known workspace is not waited for.
    const known = remote.mirror.get(`${far.machine}:${far.folder}`);
    const send = ({ workspace }: { workspace: string }): Promise<unknown> =>
      this.#send(method, request, { remote, workspace }, caller);
    return known ? send(known) : remote.workspace(far.folder).then(send);
  }

  /** That of a client that has had dealings with this machine. */
  visitOf(peerId: string | undefined, remote: Remote): Visit | undefined {
    return this.#visits.get(peerId ?? "")?.get(remote);
  }

  /** The other service has to know which of its agents the user sees, and when no longer. */
  noteFocus(peer: Peer, report: RequestOf<"focus.set"> & { workspace: string }): void {
    const { workspace, focus, agent } = report;
    const before = this.#focused.get(peer.id);
    // Its name lets the workspace be closed there. Where it is sent is decided here.
    const who = { name: `far ${peer.id}`, windowId: null };
    if (before && before.workspace !== workspace) {
      // From one that has closed, it has been sent to another, and would seem to have the focus there.
      const left = this.directory.opened(before.workspace) ? pathOf(before.workspace) : null;
      before.visit.tell("focus.set", { ...who, workspace: left, focus: "none" });
    }
    this.#focused.delete(peer.id);
    const place = this.directory.opened(workspace);
    if (!place) return;
    const visit = this.#visit(peer, place.remote);
    this.#focused.set(peer.id, { visit, workspace });
    visit.tell("focus.set", { ...who, workspace: pathOf(workspace), focus, agent });
  }

  #onStream(method: Method, request: Fields, { peer }: Caller): Promise<unknown> | undefined {
    const stream = request.stream as RequestId;
    for (const visit of this.#visits.get(peer.id)?.values() ?? []) {
      const { workspace } = visit.streamOf(stream)?.request ?? {};
      if (!workspace) continue;
      if (method === "terminal.write") {
        const keys = { ...(request as RequestOf<typeof method>), workspace };
        this.home.onKeys(peer, keys);
        return visit.type(keys);
      }
      visit.steer(method as "terminal.close", { ...request, stream });
      return Promise.resolve({});
    }
    return undefined;
  }

  /** A card's id is that of its turn, and so also stands for the turn of a hop on another machine. */
  #toHop(method: Method, request: Fields, caller: Caller): Promise<unknown> | undefined {
    const { turn } = request;
    const card =
      typeof turn === "string" && turn.length >= idChars && this.home.cards.startingWith(turn);
    const far = card && farCardOf(card);
    if (!far) return undefined;
    const place = {
      remote: this.directory.get(far.machine),
      workspace: `${far.machine}:${far.folder}`,
    };
    return this.#send(method, { ...request, turn: far.id, agent: null }, place, caller);
  }

  /** What is attached to a prompt comes from the workspace that the request was made in. */
  async #toAgent(method: Method, request: Fields, field: string, caller: Caller): Promise<unknown> {
    const { workspaces, places } = this.home.surroundings();
    const named = request[field] as string;
    const from = request.workspace ?? places.current.folder;
    const here = splitWorkspace(from) ? null : workspaces.rootOf(from);
    const { localOnly } = this.home.config.agentsFile;
    if (here && (request.prompt || request.text) && isLocalOnly(here, localOnly))
      refuse(`${projectOf(here)} is local only, and ${named} is on another machine.`);
    const locate = (): Promise<Located> => this.directory.locate(named, here ?? from);
    // Whoever comes back for a reply, as after a restart, may be here before the link is.
    const located = await (method === "turn.wait"
      ? persist(
          this.#visit(caller.peer, this.directory.get(splitAgent(named)?.machine ?? "")),
          usualSeconds,
          locate,
        )
      : locate());
    const fields: Fields = { ...request, [field]: located.agent };
    const attached = (request.with ?? []) as string[];
    if (attached.length > 0) {
      if (!here)
        refuse(`To attach something of ${projectOf(from)}, name an agent there without the @.`);
      const workspace = workspaces.find(here);
      fields.prompt = await withContext(
        request.prompt as string,
        attached,
        workspace,
        workspace.env,
        here,
      );
      fields.with = null;
    }
    const answer = (await this.#send(method, fields, located, caller)) as { agentId?: string };
    // Beside a namesake here, the id alone would not say whose reply it is.
    const isOutcome = askingMethods.test(method) && answer.agentId;
    return isOutcome ? { ...answer, agentId: `${answer.agentId}@${located.remote.name}` } : answer;
  }

  #send(
    method: Method,
    request: Fields,
    { remote, workspace }: Omit<Located, "agent">,
    { peer, requestId, token }: Caller,
  ): Promise<unknown> {
    const { home } = this;
    const { shape = {} } = methods[method].request as { shape?: object };
    if ("caller" in shape && method !== "workspace.open" && home.isAgent(token))
      refuse(
        `Only the user can do that on ${remote.name}. To hand an agent there work, ask AGENT@${remote.name}.`,
      );
    // The token is this machine's. That there is one is enough to refuse what only the user may do.
    const payload = {
      ...request,
      workspace: pathOf(workspace),
      caller: token ? "elsewhere" : null,
    };
    const far: FarRequest = {
      home,
      remote,
      workspace,
      requestId,
      visit: () => this.#visit(peer, remote),
    };
    const handler = farHandlers[method] as
      | ((payload: Fields, far: FarRequest) => Promise<unknown>)
      | undefined;
    return handler ? handler(payload, far) : passOn(method, payload, far);
  }

  #visit(peer: Peer, remote: Remote): Visit {
    const visits = this.#visits.get(peer.id) ?? new Map<Remote, Visit>();
    if (!this.#visits.has(peer.id)) {
      this.#visits.set(peer.id, visits);
      peer.onGone(() => {
        this.#visits.delete(peer.id);
        this.#focused.delete(peer.id);
        for (const visit of visits.values()) visit.end();
      });
    }
    const visit = visits.get(remote) ?? new Visit(remote, peer, this.#shortcuts);
    visits.set(remote, visit);
    return visit;
  }
}
