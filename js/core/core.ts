// One instance of the module, and the ways that text gets in and out of it.
import type { Bindings, Text } from "./bindings.js";
import type { Fetcher } from "./fetcher.js";
import { parseJson } from "./json.js";
import { writePlain } from "./plain.js";

// The layout of `Window` in wasm/window.hpp: the reply's address, and then the text.
const ADDRESS_BYTES = 4;
const WINDOW_BYTES = 65536;

const LONE_SURROGATE = /(\p{Surrogate})/u;

const encoder = new TextEncoder();
const decoder = new TextDecoder();

/**
 * For text that did not come from `JSON.stringify`. Encoding would silently replace half a
 * surrogate pair, and the core would check other text than the caller holds. So it is given the
 * three ill-formed bytes that stand for the half.
 */
export function exact(text: string): Text {
  if (text.isWellFormed()) {
    return text;
  }
  const bytes = new Uint8Array(text.length * 3);
  let length = 0;
  for (const [index, piece] of text.split(LONE_SURROGATE).entries()) {
    if (index % 2 === 0) {
      length += encoder.encodeInto(piece, bytes.subarray(length)).written;
    } else {
      const unit = piece.charCodeAt(0);
      bytes.set([0xed, 0x80 | ((unit >> 6) & 0x3f), 0x80 | (unit & 0x3f)], length);
      length += 3;
    }
  }
  return bytes.subarray(0, length);
}

export class Core {
  readonly bindings: Bindings;
  readonly #stackTop: number;
  readonly #address: number;
  #window: Uint8Array = new Uint8Array();
  #replyAddress: Uint32Array = new Uint32Array();
  #sends = 0;
  #fetch = (_tool: string, _text: string, start: number) => start;

  constructor(bindings: Bindings) {
    this.bindings = bindings;
    this.#stackTop = bindings.stackSave();
    this.#address = bindings.windowAddress();
    bindings.fetchRecord = (tool, toolSize, text, size, start) =>
      this.#fetch(this.#textAt(tool, toolSize), this.#textAt(text, size), start);
  }

  /** Runs `call`, and leaves the module usable if it traps. */
  run<Reply>(call: (bindings: Bindings) => Reply): Reply {
    try {
      return call(this.bindings);
    } catch (error) {
      this.recover();
      throw error;
    }
  }

  /** The same, for a reply that is JSON. */
  ask<Reply>(call: (bindings: Bindings) => string): Reply {
    return parseJson(this.run(call)) as Reply;
  }

  /** A trap skips the epilogues that would have given the stack back. */
  recover(): void {
    this.bindings.stackRestore(this.#stackTop);
  }

  /** Writes `text` into the window. Answers its length in bytes, or -1 if embind must carry it. */
  send(text: string): number {
    this.#sends++;
    // A view goes empty when the memory grows.
    if (this.#window.length === 0) {
      const start = this.#address + ADDRESS_BYTES;
      this.#window = this.bindings.HEAPU8.subarray(start, start + WINDOW_BYTES);
    }
    if (text.length > WINDOW_BYTES) {
      return -1;
    }
    const { read, written } = encoder.encodeInto(text, this.#window);
    return read === text.length && (written === read || text.isWellFormed()) ? written : -1;
  }

  /** Writes a plain `value` as JSON after the `length` bytes that were sent. Answers as `send` does. */
  append(length: number, value: unknown): number {
    const sends = this.#sends;
    const end = writePlain(value, this.#window, length);
    // A getter may have made a check of its own, and so have written over this one's text.
    return sends === this.#sends && end <= this.#window.length ? end : -1;
  }

  /**
   * Runs a check on what was just sent, during which the core may ask `fetcher` for records. It
   * answers -1 if `lookup` made a check of its own, and so wrote over this one's text.
   */
  fetching(fetcher: Fetcher, check: () => number): number {
    const sends = this.#sends;
    const outer = this.#fetch;
    this.#fetch = (tool, text, start) => {
      const record = sends === this.#sends && fetcher.fetch(tool, text);
      const end = sends === this.#sends ? this.#writeRecord(record, start) : start;
      return sends === this.#sends ? end : start;
    };
    try {
      const replied = check();
      return sends === this.#sends ? replied : -1;
    } finally {
      this.#fetch = outer;
    }
  }

  /** Answers where the record ends, or `start` if it is not one that the window can take. */
  #writeRecord(record: unknown, start: number): number {
    const end = writePlain(record ?? null, this.#window, start);
    return end <= this.#window.length ? end : start;
  }

  #textAt(start: number, size: number): string {
    return decoder.decode(this.bindings.HEAPU8.subarray(start, start + size));
  }

  /** The reply, of `length` bytes, to a text that was sent through the window. */
  receive(length: number): string {
    const { HEAPU8 } = this.bindings;
    if (this.#replyAddress.length === 0) {
      this.#replyAddress = new Uint32Array(HEAPU8.buffer, this.#address, 1);
    }
    return this.#textAt(this.#replyAddress[0] as number, length);
  }
}
