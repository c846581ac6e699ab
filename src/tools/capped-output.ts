import { StringDecoder } from "node:string_decoder";

/** A stream's text within a cap. Its start and its end are kept, since errors come last. */
export class CappedOutput {
  readonly #decoder = new StringDecoder("utf8");
  #start = "";
  #end = "";
  #total = 0;

  constructor(private readonly maxChars: number) {}

  get isCut(): boolean {
    return this.#total > this.maxChars;
  }

  add(chunk: Buffer | string): this {
    const text = typeof chunk === "string" ? chunk : this.#decoder.write(chunk);
    const room = Math.floor(this.maxChars / 2) - this.#start.length;
    this.#total += text.length;
    this.#start += text.slice(0, room);
    this.#end = (this.#end + text.slice(room)).slice(-Math.ceil(this.maxChars / 2));
    return this;
  }

  /** All of it, once the stream has ended. A cut is marked. */
  finish(): string {
    this.add(this.#decoder.end());
    if (!this.isCut) return this.#start + this.#end;
    const start = this.#start.replace(/\p{Cs}$/u, "");
    const end = this.#end.replace(/^\p{Cs}/u, "");
    return `${start}\n[${this.#total - start.length - end.length} characters cut]\n${end}`;
  }
}
