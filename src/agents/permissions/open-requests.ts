import type { Run } from "../../host/host.js";
import type { PermissionRequest } from "../../protocol/attention.js";
import type { Screen } from "../../screen/screen.js";
import type { Adapter, DialogKeys, HookCall, Permission } from "../kinds/adapter.js";
import { requestText } from "./request-text.js";

/** With no dialog for this long, a request was settled some other way, as by a hook of the user's. */
const dialogLagMs = 3000;

/** It is plain data, and part of the checkpoint. */
export interface OpenRequest {
  /** The entry of its hook call. */
  call: number;
  /** Of its tool call. */
  title: string;
  /** Null if only the agent's own dialog can answer it. */
  offer: { permission: Permission; text: string } | null;
  /** The host has said that it holds the call. An older one never does. */
  held: boolean;
  /** A key has gone to the agent since, and may have answered it. */
  touched: boolean;
}

/** What the requests need of the driver. */
export interface Asker {
  run: Pick<Run, "id" | "hold" | "answer">;
  screen: Screen;
  isBlocked(): boolean;
  /** As the user's own keys. */
  type(keys: string): void;
  /** There is another request on offer, or none. */
  changed(): void;
}

/** The permission requests that one run has made and that may still be open, the latest last. */
export class OpenRequests {
  #lapse: NodeJS.Timeout | undefined;
  #announced: string | undefined;

  constructor(
    private readonly adapter: Pick<Adapter, "hookAnswer" | "dialogKeys">,
    private readonly asker: Asker,
    public memo: OpenRequest[] = [],
  ) {}

  /** The one that can be answered now. */
  get offered(): PermissionRequest | null {
    const request = this.memo.at(-1);
    if (!request?.offer || !this.asker.isBlocked()) return null;
    if (!request.held && !this.#keys()) return null;
    return { id: `${this.asker.run.id}:${request.call}`, text: request.offer.text };
  }

  /**
   * Returns whether the call is to be held. Only an agent with a status shows whether its dialog
   * opens meanwhile, so no other may be made to wait.
   */
  onHook(call: number, { signals, permission }: HookCall, speaksStatus: boolean): boolean {
    for (const signal of signals) {
      if (signal.type === "step" && signal.status !== "running")
        this.#drop(({ title }) => title === signal.title);
      if (signal.type === "interrupted") this.#drop(() => true);
    }
    if (!permission) return false;
    // Its own dialog cannot be open yet, and a key would go to the one that passes for it.
    const hasDouble = this.adapter.dialogKeys?.(this.asker.screen, permission);
    const text = permission.inDialogOnly || hasDouble ? null : requestText(permission);
    const offer = text === null ? null : { permission, text };
    this.memo.push({ call, title: permission.title, offer, held: false, touched: false });
    clearTimeout(this.#lapse);
    this.#lapse = undefined;
    const holds = Boolean(offer && this.adapter.hookAnswer && speaksStatus);
    if (holds) this.asker.run.hold(call);
    return holds;
  }

  onHold(call: number, held: boolean): void {
    const request = this.memo.find((one) => one.call === call);
    if (request) request.held = held;
  }

  /** Neither a hook nor the status says which request a key has answered, so none is trusted. */
  onKeys(): void {
    for (const request of this.memo) {
      this.#letGo(request);
      request.touched = true;
    }
    this.review();
  }

  /** Answers the one on offer, and returns its title. */
  answer(allow: boolean): string {
    const keys = this.#keys();
    const request = this.memo.pop();
    if (!request) return "";
    if (keys) this.asker.type(allow ? keys.allow : keys.deny);
    else this.asker.run.answer(request.call, JSON.stringify(this.adapter.hookAnswer?.(allow)));
    this.review();
    return request.title;
  }

  /** Call it whenever the screen or the status may have changed. */
  review(): void {
    const isBlocked = this.memo.length > 0 && this.asker.isBlocked();
    if (!isBlocked) this.#drop(({ touched }) => touched);
    if (isBlocked || this.memo.length === 0) {
      clearTimeout(this.#lapse);
      this.#lapse = undefined;
    } else {
      this.#lapse ??= setTimeout(() => this.end(), dialogLagMs).unref();
    }
    const id = this.offered?.id;
    if (id === this.#announced) return;
    this.#announced = id;
    this.asker.changed();
  }

  end(): void {
    this.#drop(() => true);
    this.review();
  }

  /** With a second request open, its text could pass for the first one's dialog. */
  #keys(): DialogKeys | null {
    const [only, other] = this.memo;
    if (!only?.offer || other) return null;
    return this.adapter.dialogKeys?.(this.asker.screen, only.offer.permission) ?? null;
  }

  #letGo(request: OpenRequest): void {
    if (request.offer && this.adapter.hookAnswer) this.asker.run.answer(request.call, "");
    request.offer = null;
  }

  #drop(isOver: (request: OpenRequest) => boolean): void {
    for (const request of this.memo.filter(isOver)) this.#letGo(request);
    this.memo = this.memo.filter((request) => !isOver(request));
  }
}
