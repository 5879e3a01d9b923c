// What wasm/bindings.cpp exports. src/api/api.hpp says what each method does.

/** embind takes bytes wherever it takes a string. */
export type Text = string | Uint8Array;

/** An object in the module's memory. */
export interface Bound {
  /** The limits, or an array of problems. A turn has no such method. */
  loaded(): string;
  delete(): void;
}

export interface BoundGate extends Bound {
  manifest(): string;
  publicManifest(context: Text): string;
  warnings(): string;
  check(name: Text, args: Text, context: Text): string;
  shortcuts(context: Text): string;
  checkInWindow(position: number, length: number, isConfirmed: boolean, isStrict: boolean): number;
  checkWithContextInWindow(
    position: number,
    length: number,
    end: number,
    now: number,
    hasContext: boolean,
    canFetch: boolean,
  ): number;
  reads(tool: Text): string;
  conditions(): string;
  zones(): string;
  trim(tool: Text, value: Text, args: Text): string;
  conceal(tool: Text, text: Text, args: Text): string;
  httpRequest(tool: Text, args: Text, user: Text, values: Text): string;
  httpResponse(tool: Text, args: Text, context: Text, details: Text, body: Text): string;
  view(tool: Text, args: Text, result: Text, context: Text): string;
  advance(call: Text, event: Text, returned: Text): string;
  identity(name: Text, args: Text): string;
  offers(context: Text): string;
  declarations(format: Text, options: Text): string;
  request(format: Text, options: Text, messages: Text): string;
}

export interface BoundSchema extends Bound {
  warnings(): string;
  validate(text: Text): string;
  validateInWindow(length: number): number;
}

export interface BoundTurn extends Pick<Bound, "delete"> {
  push(bytes: Text): string;
  pushEvent(event: Text): string;
  relay(bytes: Text): string;
  end(): string;
}

export interface Bindings {
  Gate: new (manifest: Text) => BoundGate;
  Schema: new (source: Text, options: Text) => BoundSchema;
  Turn: new (gate: BoundGate, format: Text, context: Text) => BoundTurn;

  results(format: Text, answers: Text): string;
  userMessages(format: Text, history: Text, input: Text): string;
  portableHistory(format: Text, history: Text): string;
  tell(outcome: Text): string;
  labelled(label: Text, data: Text): string;
  outline(schema: Text): string;
  mask(personal: Text, args: Text, related: Text): string;
  canonicalJson(text: Text): string;
  windowAddress(): number;

  /** Ours, for the module to call: see `fetchIntoWindow`. */
  fetchRecord(tool: number, toolSize: number, text: number, size: number, start: number): number;

  // Emscripten's own.
  HEAPU8: Uint8Array;
  stackSave(): number;
  stackRestore(pointer: number): void;
}
