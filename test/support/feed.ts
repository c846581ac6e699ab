import { EventEmitter, once } from "node:events";

/** A growing list that a test can wait on, so that nothing sleeps or polls. */
export class Feed<T = any> {
  items: T[] = [];
  #taken = 0;
  #changes = new EventEmitter().setMaxListeners(0);

  push = (item: T) => {
    this.items.push(item);
    this.#changes.emit("change");
  };

  /** Waits until `check` is truthy, trying again after each new item. */
  async until<R>(check: () => R, describe = () => JSON.stringify(this.items.slice(-8), null, 1)) {
    const signal = AbortSignal.timeout(30_000);
    for (;;) {
      const result = check();
      if (result) return result as NonNullable<R>;
      await once(this.#changes, "change", { signal }).catch(() => {
        throw new Error(`Timed out waiting for ${check}. Saw:\n${describe()}`);
      });
    }
  }

  /** The first match after the one that `next` returned last. */
  async next(matches: (item: T) => unknown = () => true) {
    const find = () => this.items.findIndex((item, at) => at >= this.#taken && matches(item)) + 1;
    this.#taken = await this.until(find);
    return this.items[this.#taken - 1];
  }
}
