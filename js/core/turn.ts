import type { BoundGate, BoundTurn, Text } from "./bindings.js";
import { checkContext, contextText } from "./context.js";
import { exact } from "./core.js";
import { Handle } from "./handle.js";
import { parseJson, stringifyJson } from "./json.js";
import type { Call, CheckContext, Verdict } from "./types.js";
import { toVerdict } from "./verdict.js";
import { knownFormat } from "./wire.js";
import type { Format, TurnEvent, TurnResult } from "./wire-types.js";

/** A long chunk goes in by pieces, so that it is never copied whole. */
const PIECE_LENGTH = 16384;

const isHighSurrogate = (unit: number) => unit >= 0xd800 && unit <= 0xdbff;

function bytesOf(chunk: unknown): Uint8Array {
  if (chunk instanceof Uint8Array) {
    return chunk;
  }
  if (ArrayBuffer.isView(chunk)) {
    return new Uint8Array(chunk.buffer, chunk.byteOffset, chunk.byteLength);
  }
  if (chunk instanceof ArrayBuffer) {
    return new Uint8Array(chunk);
  }
  throw new TypeError("Expected bytes or text. A decoded event goes to pushEvent.");
}

/**
 * One response of a model. Make one with `gate.turn`; it stays usable if the gate is disposed.
 *
 * @example
 * const turn = gate.turn("anthropic");
 * for await (const chunk of response.body) show(turn.push(chunk));
 * const { status, calls, messages } = turn.end();
 */
export class Turn {
  readonly #handle: Handle<BoundTurn>;
  /** The first half of a surrogate pair that ended the last text. */
  #half = "";
  #result: TurnResult | undefined;
  readonly #checkAgain: (call: Call) => Verdict | Promise<Verdict>;

  constructor(
    gate: Handle<BoundGate>,
    format: Format,
    given: CheckContext | undefined,
    check: (call: Call, context: CheckContext) => Verdict | Promise<Verdict>,
  ) {
    const context = given ?? {};
    checkContext(context);
    // A response does not say how its tools were declared, and OpenAI's may always be strict.
    const strict = context.strict ?? knownFormat(format).startsWith("openai-");
    const inputs = [gate.owned, knownFormat(format), contextText({ ...context, strict })] as const;
    this.#handle = new Handle(gate.core, "turn", ({ Turn }) => new Turn(...inputs));
    this.#checkAgain = (call) => check(call, { ...context, strict });
  }

  /** Reads more of the response's body: server-sent events or plain JSON, cut anywhere. */
  push(chunk: string | ArrayBuffer | ArrayBufferView): TurnEvent[] {
    const whole = typeof chunk === "string" ? chunk : bytesOf(chunk);
    if (whole.length <= PIECE_LENGTH) {
      return this.#pushPiece(whole);
    }
    const events: TurnEvent[][] = [];
    for (let start = 0; start < whole.length; start += PIECE_LENGTH) {
      events.push(this.#pushPiece(whole.slice(start, start + PIECE_LENGTH)));
    }
    return events.flat();
  }

  /** Reads an event, or a whole response, that a provider's SDK has already decoded. */
  pushEvent(event: object): TurnEvent[] {
    if (typeof event !== "object" || event === null || ArrayBuffer.isView(event)) {
      throw new TypeError("Expected a decoded event. Bytes and text go to push.");
    }
    return this.#send("pushEvent", stringifyJson(event));
  }

  /**
   * In place of `push`, for a server between a provider and a page. Gives the text to pass on: each
   * event once it is whole, but for the system prompt, and none from the provider's first error on,
   * which `isWithheld` tells. No bytes mean the end of the body.
   */
  relay(bytes: Uint8Array = new Uint8Array()): { text: string; isWithheld: boolean } {
    return this.#handle.ask((turn) => turn.relay(bytes));
  }

  /** Judges the calls, and frees the turn's memory. Asking again gives the same result. */
  end(): TurnResult {
    if (this.#result === undefined) {
      this.#send("push", exact(this.#half));
      const result = this.#handle.ask<TurnResult>((turn) => turn.end());
      for (const call of result.calls) {
        call.verdict = this.#settled(call, toVerdict(call.verdict));
      }
      this.#result = result;
      this.dispose();
    }
    return this.#result;
  }

  /** Frees a turn that will not be ended. */
  dispose(): void {
    this.#handle.dispose();
  }

  /**
   * Checks a call again with the records that it needs. If they come asynchronously, the verdict
   * stays a refusal with `needs`, and the caller must use `gate.check`.
   */
  #settled(call: Call, verdict: Verdict): Verdict {
    try {
      const again = verdict.needs ? this.#checkAgain(call) : verdict;
      return again instanceof Promise ? verdict : again;
    } catch {
      // The gate was disposed.
      return verdict;
    }
  }

  #pushPiece(piece: Text): TurnEvent[] {
    if (typeof piece !== "string") {
      return this.#send("push", piece);
    }
    const text = this.#half + piece;
    const isCut = isHighSurrogate(text.charCodeAt(text.length - 1));
    this.#half = isCut ? text.slice(-1) : "";
    return this.#send("push", exact(isCut ? text.slice(0, -1) : text));
  }

  #send(method: "push" | "pushEvent", input: Text): TurnEvent[] {
    if (this.#result !== undefined) {
      throw new Error("This turn has ended. Start another with gate.turn.");
    }
    const reply = this.#handle.run((turn) => turn[method](input));
    return reply === "" ? [] : (parseJson(reply) as TurnEvent[]);
  }
}
