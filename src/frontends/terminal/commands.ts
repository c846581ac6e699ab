import type { RequestOf, State } from "../../client/index.js";
import { copyToClipboard } from "../../platform/desktop.js";
import { isOverSsh } from "../../platform/display.js";
import { actionFromWords } from "../../protocol/action-words.js";
import { refuse } from "../../protocol/errors.js";
import { actionKeys } from "../../protocol/prefix-keys.js";
import { counted } from "../../protocol/words.js";
import { CommandLine } from "./command-line.js";
import type { Desk } from "./desk.js";
import { offerClose, offerNew, offerRename } from "./instances.js";
import { Menu } from "./menu.js";
import { Document } from "./pager/document.js";
import { Pager } from "./pager/pager.js";
import { pickProject } from "./projects.js";
import type { Shown } from "./stage.js";
import type { Travel } from "./travel.js";

/** These change what the workspace's other terminals show. */
const changesView = /^(?:agent\.(?:next|previous|switch|attention)|panel\.split|workspace\..*)$/;
/** These may take this terminal to another workspace. */
const travels = /^(?:agent\.attention|workspace\..*|undo)$/;
/** What these keys ask the user about the agent in view. */
const questions = new Map([
  ["+", offerNew],
  ["&", offerClose],
  [",", offerRename],
]);
/** These keys and actions need no other machine, and some are the way out of one. */
const staysHere = [..."()wdz:"];
const isAtDesk = /^(?:agent\.attention|workspace\..*|panel\.(?:menu|sidebar))$/;
/** These speak for themselves. */
const isEvident = /^(?:agent\.(?:next|previous)|panel\.(?:menu|sidebar|split))$/;

/** What the keys after the prefix do, and the clicks that stand for them. */
export class Commands {
  constructor(
    private readonly desk: Desk,
    private readonly travel: Travel,
  ) {}

  async run(key: string, pane: Shown): Promise<unknown> {
    const { desk } = this;
    const { client, state } = desk;
    const numbered = /^[1-9]$/.test(key) && state?.agents[Number(key) - 1];
    if (numbered) return this.switchTo(numbered.id);
    const action = actionKeys.get(key);
    // The menu is the workspace's, and would open in all its terminals.
    if (action?.action === "panel.menu" && desk.pinned && state) return this.openMenu(state, false);
    if (action) return this.#act(action);
    const [question, shown] = [questions.get(key), desk.statusOf(pane.agentId)];
    if (!staysHere.includes(key)) desk.requireLink();
    if (question && shown) return question(desk, shown);
    switch (key) {
      case "(":
      case ")":
        return this.#act({ action: key === ")" ? "workspace.next" : "workspace.previous" });
      case "w":
        this.#requireUnpinned();
        return pickProject(desk, this.travel);
      case "d":
        return desk.tty.detach();
      case "z":
        return client.request("input.pause", { paused: !state?.input.paused });
      case "h":
        if (!desk.statusOf(pane.agentId)?.handOff) refuse("There is no hand-off");
        return client.request("handOff.drop", { agent: pane.agentId });
      case "x": {
        this.#requireUnpinned();
        const { panes = [] } = await client.request("state.get", {});
        if (panes.length === 0) refuse("There is only one pane");
        return client.request("panes.set", { agents: panes.filter((id) => id !== pane.agentId) });
      }
      case ":":
      case "r":
        desk.modal = new CommandLine("action", key === "r" ? "reply.delegate " : "", (line) =>
          desk.begin(this.#actOn(line)),
        );
        return undefined;
      case "[":
      case "\x1b[5~":
      case "/": {
        const pager = await this.createPager(pane, false);
        if (key === "/") pager.press(key);
        else pager.page(-1);
        desk.modal = pager;
      }
    }
  }

  async switchTo(agent: string): Promise<unknown> {
    const { client, pinned } = this.desk;
    if (agent !== pinned) this.#requireUnpinned();
    this.desk.requireLink();
    if (pinned) return this.desk.hasExited(agent) && this.start(agent);
    return client.request("agent.switch", { agent });
  }

  /** For the agent in view, when it is not running. */
  async start(agent: string): Promise<unknown> {
    const { client, pinned } = this.desk;
    this.desk.requireLink();
    // A switch would also move the other terminals.
    return client.request(pinned ? "agent.restart" : "agent.switch", { agent });
  }

  /** One that is `shared` is open in the workspace's state, and has to be closed there. */
  openMenu(opened: State, shared: boolean): void {
    const { desk } = this;
    const shown = desk.stage.focused?.agentId ?? opened.activeAgent;
    desk.modal = new Menu(
      () => desk.state ?? opened,
      shown,
      (agent) => {
        if (shared) desk.attempt(this.#act({ action: "panel.menu" }));
        if (agent) desk.begin(this.switchTo(agent));
      },
    );
  }

  async createPager({ agentId: agent, rows }: Shown, isBrowsing: boolean): Promise<Pager> {
    this.desk.requireLink();
    const read = await this.desk.client.request("terminal.read", { agent, format: "ansi" });
    return new Pager(agent, new Document(read), rows, isBrowsing, (text) => this.#copy(text));
  }

  /** Both ways, since many terminals ignore the first and the second does not reach through SSH. */
  #copy(text: string): void {
    if (text === "") return;
    this.desk.tty.write(`\x1b]52;c;${Buffer.from(text).toString("base64")}\x07`);
    if (!isOverSsh(process.env)) copyToClipboard(process.env, text).catch(() => {});
    const [lines, characters] = [text.split("\n").length, [...text].length];
    const what = lines > 1 ? counted(lines, "line") : counted(characters, "character");
    this.desk.notices.answer(`Copied ${what}`);
  }

  #requireUnpinned(): void {
    const { pinned } = this.desk;
    if (pinned) refuse(`This terminal stays on ${this.desk.statusOf(pinned)?.name ?? pinned}`);
  }

  async #act(action: RequestOf<"action.run">): Promise<void> {
    const { client, pinned, notices } = this.desk;
    if (changesView.test(action.action)) this.#requireUnpinned();
    if (!isAtDesk.test(action.action)) this.desk.requireLink();
    // A request that names a workspace stays within it.
    const place = action.action === "agent.attention" ? { workspace: null } : {};
    const payload = { ...action, ...place, on: pinned };
    const { message } = await (travels.test(action.action)
      ? this.travel.ask(() => client.request("action.run", payload))
      : this.desk.change("action.run", payload));
    if (!isEvident.test(action.action)) notices.show(message);
  }

  /** The service checks what was typed, and its error is shown like any other. */
  async #actOn(line: string): Promise<void> {
    const [name = "", ...words] = line.split(/\s+/);
    await this.#act(actionFromWords(name, words) as RequestOf<"action.run">);
  }
}
