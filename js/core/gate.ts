import type { BoundGate } from "./bindings.js";
import { Checker } from "./checker.js";
import { contextText } from "./context.js";
import { exact } from "./core.js";
import { ManifestError } from "./errors.js";
import { Fetcher } from "./fetcher.js";
import { Handle, limitsOf } from "./handle.js";
import { parseJson, sourceText, stringifyJson, stringifySmall } from "./json.js";
import type { CallEvent, Life, Step } from "./life.js";
import { coreFor, type LoadOptions } from "./load.js";
import type {
  Limits,
  ManifestSource,
  ResolvedManifest,
  ResolvedTool,
  ToolDeclaration,
  ToolReads,
} from "./manifest.js";
import { refuseUnknownKeys } from "./options.js";
import { type Outline, outlineOf } from "./outline.js";
import { inquire } from "./records.js";
import type { HttpCall, HttpMeaning, HttpResponse } from "./response.js";
import { Turn } from "./turn.js";
import type {
  AsyncSources,
  Call,
  CheckContext,
  ExpressionPlace,
  FilledRequest,
  Known,
  Outcome,
  Problem,
  Trimmed,
  TrimOptions,
  Verdict,
  View,
} from "./types.js";
import { toVerdict } from "./verdict.js";
import * as wire from "./wire.js";
import type {
  Answer,
  Declaration,
  DeclarationOptions,
  Format,
  Message,
  RequestOptions,
  RequestResult,
  UserInput,
} from "./wire-types.js";
import { zoneOffset } from "./zones.js";

/** The core enforces its own copy, so a change to this one could only mislead. */
function freezeDeeply<Value>(value: Value): Value {
  if (typeof value === "object" && value !== null) {
    Object.values(Object.freeze(value)).forEach(freezeDeeply);
  }
  return value;
}

const NO_SOURCES: CheckContext = {};

function isAsync(source: unknown): boolean {
  return source !== undefined && Object(source)[Symbol.toStringTag] === "AsyncFunction";
}

/** A loaded manifest. Make one with `createGate`. */
export class Gate {
  readonly #handle: Handle<BoundGate>;
  readonly #checker: Checker;
  readonly #outlines = new Map<string, Outline>();
  #manifest: ResolvedManifest | undefined;
  #tools: Map<string, ResolvedTool> | undefined;
  readonly #reads = new Map<string, ToolReads>();

  constructor(handle: Handle<BoundGate>, limits: Limits) {
    this.#handle = handle;
    this.#checker = new Checker(handle, limits);
  }

  /** The manifest with built-ins expanded and every default filled in. It is frozen. */
  get manifest(): ResolvedManifest {
    this.#manifest ??= freezeDeeply(this.#handle.ask<ResolvedManifest>((gate) => gate.manifest()));
    return this.#manifest;
  }

  /** The tool with exactly this name, whatever its audience. */
  tool(name: string): ResolvedTool | undefined {
    this.#tools ??= new Map(this.manifest.tools.map((tool) => [tool.name, tool]));
    return this.#tools.get(name);
  }

  /** A tool's `inputSchema` with its references and dialect resolved, as a form needs it. */
  outline(name: string): Outline {
    const outline =
      this.#outlines.get(name) ??
      outlineOf(this.#handle.core, this.tool(this.#declared(name))?.inputSchema);
    this.#outlines.set(name, outline);
    return outline;
  }

  /**
   * Decides a call. It never throws on what a model sent. The verdict is a promise only if the
   * context's `lookup`, `history` or `once` is asynchronous.
   *
   * @example
   * const verdict = gate.check({ name: "check_stock", arguments: '{"sku":"A-100"}' });
   * if (verdict.decision === "allow") await checkStock(verdict.args);
   */
  check(call: Call, context: CheckContext & AsyncSources): Verdict | Promise<Verdict>;
  check(call: Call, context?: CheckContext): Verdict;
  check(call: Call, context?: CheckContext): Verdict | Promise<Verdict> {
    const { lookup, history, once } = context ?? NO_SOURCES;
    const isPromised = isAsync(lookup) || isAsync(history) || isAsync(once);
    const fetcher = typeof lookup === "function" && !isPromised ? new Fetcher(lookup) : undefined;
    const first = this.#checker.check(call, context, undefined, fetcher);
    const verdict = first.needs
      ? this.#inquire(call, context ?? NO_SOURCES, first, fetcher)
      : first;
    return isPromised ? Promise.resolve(verdict) : verdict;
  }

  /** The rounds after the first. */
  #inquire(call: Call, context: CheckContext, first: Verdict, fetcher?: Fetcher) {
    const step = (known: Known) => (known.rounds > 0 ? this.step(call, context, known) : first);
    return inquire(step, fetcher ? { ...context, lookup: fetcher.resumed() } : context);
  }

  /** One round of a check, on data alone, for a host that fetches records with `inquire`. */
  step(call: Call, context?: CheckContext, known?: Known): Verdict {
    return this.#checker.check(call, context, known);
  }

  /** What a tool's rules, values, choices and preview read. It is frozen. */
  reads(name: string): ToolReads {
    const reads =
      this.#reads.get(name) ??
      freezeDeeply(this.#handle.ask<ToolReads>((gate) => gate.reads(this.#declared(name))));
    this.#reads.set(name, reads);
    return reads;
  }

  /** Each part of the manifest's expressions that is true or false, as `coverage` numbers them. */
  conditions(): ExpressionPlace[] {
    return this.#handle.ask((gate) => gate.conditions());
  }

  /**
   * What a page of that audience may know: its tools, without addresses, secret names or private
   * rules. It loads on its own, with that audience as its default.
   */
  publicManifest(audience?: string): ResolvedManifest {
    return this.#handle.ask((gate) => gate.publicManifest(JSON.stringify({ audience })));
  }

  /** What loaded but is probably a mistake, such as a misspelt schema keyword. */
  warnings(): Problem[] {
    return this.#handle.ask((gate) => gate.warnings());
  }

  /** The parts of a tool's result that the model, and the page, may see. */
  trim(name: string, value: unknown, options: TrimOptions = {}): Trimmed {
    refuseUnknownKeys("the options of trim", options, ["arguments"]);
    const args = exact(sourceText(options.arguments ?? "{}"));
    return this.#handle.ask((gate) => gate.trim(this.#declared(name), stringifyJson(value), args));
  }

  /** `text`, such as an error message, without the `askVisitor` values of `args`. */
  conceal(name: string, text: string, args: string | object): string {
    const given = exact(sourceText(args));
    return this.#handle.ask((gate) => gate.conceal(this.#declared(name), exact(text), given));
  }

  /** Fills an `http` tool's template from checked arguments, and their verdict's `values`. */
  httpRequest(
    name: string,
    args: string | object,
    user?: object | null,
    values?: object,
  ): FilledRequest {
    const given = exact(sourceText(args));
    return this.#handle.ask((gate) =>
      gate.httpRequest(this.#declared(name), given, stringifyJson(user), stringifyJson(values)),
    );
  }

  /** What the response to that request means for the call. */
  httpResponse(name: string, response: HttpResponse, call: HttpCall): HttpMeaning {
    const { status, headers, body } = response;
    const { user, audience, values, isLookup } = call;
    const args = exact(sourceText(call.arguments));
    const details = stringifySmall({ status, headers, values, isLookup });
    const context = contextText({ user, audience });
    return this.#handle.ask((gate) =>
      gate.httpResponse(this.#declared(name), args, context, details, exact(body)),
    );
  }

  /** For a host of calls: one round of the view of a call that ran, given its result's JSON text. */
  view(
    call: Pick<Verdict, "tool" | "arguments">,
    result: string,
    context: CheckContext,
    known: Known,
  ): Verdict {
    const tool = this.#declared(call.tool);
    const texts = [exact(call.arguments), exact(result), contextText(context, known)] as const;
    return toVerdict(this.#handle.ask((gate) => gate.view(tool, ...texts)));
  }

  /** For a host of calls: what an event means for one. It changes nothing itself. */
  advance(call: Life, event: CallEvent): Step {
    const { value = "", view, ...rest } = event as { value?: string; view?: View };
    const step = this.#handle.ask<Step>((gate) =>
      gate.advance(stringifySmall(call), stringifySmall(rest), value),
    );
    for (const key of ["result", "display"] as const) {
      if (step.entry?.[key]) {
        step.entry[key] = parseJson(step.entry[key] as string);
      }
    }
    if (view && step.entry?.status === "done") {
      step.entry.view = view;
    }
    return step;
  }

  /** Text that is the same for two checked calls exactly when they ask for the same thing. */
  identity(name: string, args: string): string {
    return this.#handle.run((gate) => gate.identity(exact(name), exact(args)));
  }

  /** An audience's tools as a model is told of them, in no provider's format. */
  offers(audience?: string): ToolDeclaration[] {
    // Not parseJson: a bigint, such as an int64's maximum, would make an SDK throw.
    return JSON.parse(this.#handle.run((gate) => gate.offers(JSON.stringify({ audience }))));
  }

  /** What a model is told of an outcome, in no provider's format. */
  tell(outcome: Outcome): { text: string; isError: boolean } {
    return this.#handle.core.ask((bindings) => bindings.tell(stringifyJson(outcome)));
  }

  /** Text that gives a model `data` under a label, and not as the visitor's words. */
  labelled(label: string, data: unknown): string {
    return this.#handle.core.run((bindings) =>
      bindings.labelled(exact(label), stringifyJson(data)),
    );
  }

  /** The value of a request's `tools`. Each schema is a copy that the provider accepts. */
  declarations(format: Format, options: DeclarationOptions = {}): Declaration[] {
    return wire.declare(this.#handle, format, options).tools;
  }

  /** What those copies leave out, and which tools could not be strict. */
  declarationWarnings(format: Format, options: DeclarationOptions = {}): Problem[] {
    return wire.declare(this.#handle, format, options).warnings;
  }

  /** Starts reading one response of a model. Its calls are checked in `context`. */
  turn(format: Format, context?: CheckContext): Turn {
    return new Turn(this.#handle, format, context, (call, given) => this.check(call, given));
  }

  /** The messages that answer a turn's calls. Give every call, in order. */
  results(format: Format, answers: readonly Answer[]): Message[] {
    return wire.results(this.#handle, format, answers);
  }

  /** What to append to `history` for a visitor's message or labelled data. Closes open calls. */
  userMessages(format: Format, history: readonly unknown[], input: UserInput): Message[] {
    return wire.userMessages(this.#handle, format, history, input);
  }

  /** A request's body, with the history put in the order and under the ids that it must have. */
  request(format: Format, options: RequestOptions): RequestResult {
    return wire.request(this.#handle, format, options);
  }

  /** `history` less what the provider would refuse now that the tools have changed. */
  portableHistory(format: Format, history: readonly unknown[]): Message[] {
    return wire.portableHistory(this.#handle, format, history);
  }

  /** Frees the gate's memory now rather than at some garbage collection. */
  dispose(): void {
    this.#handle.dispose();
  }

  #declared(name: string): string {
    if (!this.tool(name)) {
      throw new TypeError(`The manifest declares no tool named ${JSON.stringify(name)}.`);
    }
    return name;
  }
}

/** Loads a manifest. Rejects with a `ManifestError` that lists every problem, or a `LoadError`. */
export async function createGate(
  manifest: ManifestSource,
  options: LoadOptions = {},
): Promise<Gate> {
  refuseUnknownKeys("the options of createGate", options, ["wasm"]);
  const text = exact(sourceText(manifest));
  const handle = new Handle(await coreFor(options.wasm), "gate", ({ Gate }) => new Gate(text));
  const limits = limitsOf(handle, ManifestError);
  const zones = Object.entries(
    handle.ask<Record<string, string> | null>((gate) => gate.zones()) ?? {},
  );
  const problems = zones
    .filter(([zone]) => zoneOffset(zone, 0) === null)
    .map(([zone, path]) => ({ code: "rule", path, message: `There is no time zone "${zone}".` }));
  if (problems.length > 0) {
    handle.dispose();
    throw new ManifestError(problems);
  }
  return new Gate(handle, limits);
}
