// One instance of the module, and the way text gets in and out of it (see wasm/exchange.hpp).
import { parseJson } from "./json.js";

/** What wasm/*.cpp and Emscripten export. Texts go through `Core`; only numbers are passed. */
export interface Bindings {
  HEAPU8: Uint8Array;
  stackSave(): number;
  stackRestore(pointer: number): void;

  exchangeAddress(): number;
  reserveInput(bytes: number): number;
  releaseBuffers(): void;

  loadGate(): number;
  deleteGate(gate: number): void;
  describeGate(gate: number): void;
  gateWarnings(gate: number): void;
  publicManifest(gate: number): void;
  contextFreeTools(gate: number): void;
  check(gate: number): void;
  checkTool(gate: number, tool: number, flags: number, length: number): number;
  trim(gate: number): void;
  conceal(gate: number): void;
  mask(): void;
  httpRequest(gate: number): void;
  canonicalJson(): void;

  loadSchema(): number;
  deleteSchema(schema: number): void;
  schemaWarnings(schema: number): void;
  validate(schema: number): void;

  startTurn(gate: number): number;
  deleteTurn(turn: number): void;
  pushTurn(turn: number, isEvent: number): void;
  endTurn(turn: number): void;
  declarations(gate: number): void;
  request(gate: number): void;
  results(): void;
  userMessages(): void;
  portableHistory(): void;
}

export type Input = string | Uint8Array;

// The layout of `Exchange`, in 32-bit words and then bytes.
const REPLY_ADDRESS = 0;
const REPLY_LENGTH = 1;
const FIRST_INPUT_END = 2;
const HEADER_WORDS = 8;
const WINDOW_BYTES = 65536;

const LONE_SURROGATE = /(\p{Surrogate})/u;

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

/**
 * Encoding would silently turn half a surrogate pair into U+FFFD, and the core would check other
 * text than the caller holds. So it is given the three ill-formed bytes that stand for the half.
 */
function encodeExactly(text: string, target: Uint8Array): number {
  if (text.isWellFormed()) {
    return encoder.encodeInto(text, target).written;
  }
  let length = 0;
  for (const [index, piece] of text.split(LONE_SURROGATE).entries()) {
    if (index % 2 === 0) {
      length += encoder.encodeInto(piece, target.subarray(length)).written;
    } else {
      const unit = piece.charCodeAt(0);
      target.set([0xed, 0x80 | ((unit >> 6) & 0x3f), 0x80 | (unit & 0x3f)], length);
      length += 3;
    }
  }
  return length;
}

export class Core {
  readonly bindings: Bindings;
  readonly #stackTop: number;
  readonly #exchange: number;
  #header!: Uint32Array;
  #window!: Uint8Array;

  constructor(bindings: Bindings) {
    this.bindings = bindings;
    this.#stackTop = bindings.stackSave();
    this.#exchange = bindings.exchangeAddress();
    this.#attach();
  }

  /** Hands `inputs` to the binding that `call` invokes, and answers its reply. */
  askText(inputs: readonly Input[], call: (bindings: Bindings) => void): string {
    try {
      const isLarge = this.#send(inputs);
      call(this.bindings);
      return this.takeReply(isLarge);
    } catch (error) {
      this.recover();
      throw error;
    }
  }

  /** The same, for a reply that is JSON. */
  ask<Reply>(inputs: readonly Input[], call: (bindings: Bindings) => void): Reply {
    return parseJson(this.askText(inputs, call)) as Reply;
  }

  /** The cheapest way in, for one short text: its length in bytes, or -1 if `ask` must carry it. */
  sendShort(text: string): number {
    const { read, written } = encoder.encodeInto(text, this.#window);
    if (read === text.length && (written === read || text.isWellFormed())) {
      return written;
    }
    return -1;
  }

  /** The text that the last binding left. Memory held for large texts is given back. */
  takeReply(wasLarge = false): string {
    this.#attach();
    const address = this.#header[REPLY_ADDRESS] ?? 0;
    const length = this.#header[REPLY_LENGTH] ?? 0;
    const reply = decoder.decode(this.bindings.HEAPU8.subarray(address, address + length));
    this.#header[REPLY_LENGTH] = 0;
    if (wasLarge || length > WINDOW_BYTES) {
      this.bindings.releaseBuffers();
    }
    return reply;
  }

  /** A trap skips the epilogues that would have given the stack back. */
  recover(): void {
    this.bindings.stackRestore(this.#stackTop);
    this.bindings.releaseBuffers();
  }

  /** Views go empty when the memory grows. */
  #attach(): void {
    if (!this.#window?.length) {
      const { buffer } = this.bindings.HEAPU8;
      this.#header = new Uint32Array(buffer, this.#exchange, HEADER_WORDS);
      this.#window = new Uint8Array(buffer, this.#exchange + HEADER_WORDS * 4, WINDOW_BYTES);
    }
  }

  /** Answers whether the inputs needed more room than the window. */
  #send(inputs: readonly Input[]): boolean {
    let room = 0;
    for (const input of inputs) {
      room += typeof input === "string" ? input.length * 3 : input.length;
    }
    const isLarge = room > WINDOW_BYTES;
    const address = isLarge ? this.bindings.reserveInput(room) : 0;
    this.#attach();
    const target = isLarge ? this.bindings.HEAPU8.subarray(address, address + room) : this.#window;
    let end = 0;
    let slot = FIRST_INPUT_END;
    for (const input of inputs) {
      if (typeof input === "string") {
        end += encodeExactly(input, end === 0 ? target : target.subarray(end));
      } else {
        target.set(input, end);
        end += input.length;
      }
      this.#header[slot++] = end;
    }
    return isLarge;
  }
}
