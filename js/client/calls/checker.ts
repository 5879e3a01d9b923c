// The page's own check of a call, with what the page knows.
import { parseJson, sourceText, stringifyJson } from "../../core/json.js";
import { type Ending, recordOf } from "../../core/life.js";
import { inquire, newKnown } from "../../core/records.js";
import type { Arguments, Call, CheckContext, Known, Verdict } from "../../core/types.js";
import { toVerdict } from "../../core/verdict.js";
import { withView } from "../../core/view.js";
import { type Connection, logError } from "../connection.js";
import { untilAborted, withDeadline } from "../waiting.js";
import { callHandler } from "./handler.js";
import type { Job } from "./job.js";
import type { Ledger } from "./ledger.js";

/** A copy that holds only JSON, and so can be sent to a worker. */
function jsonCopy<Value>(value: Value): Value {
  return parseJson(stringifyJson(value)) as Value;
}

export class Checker {
  readonly #connection: Connection;
  readonly #ledger: Ledger;
  /** The context and records behind each verdict on a page tool. Its view is made from them too. */
  readonly #bases = new WeakMap<Verdict, { context: CheckContext; known: Known }>();

  constructor(connection: Connection, ledger: Ledger) {
    this.#connection = connection;
    this.#ledger = ledger;
  }

  runsHere(verdict: Verdict): boolean {
    return verdict.run === "page" || !this.#connection.http;
  }

  async context(given: CheckContext): Promise<CheckContext> {
    const connection = this.#connection;
    return {
      audience: connection.session.manifest.defaultAudience,
      user: jsonCopy(await connection.user()),
      calls: this.#ledger.calls(),
      defer: Boolean(connection.http),
      ...given,
    };
  }

  /** The verdict, without the values that only a handler may have: they can be whole records. */
  async check(call: Call, given: CheckContext = {}): Promise<Verdict> {
    return toVerdict({ ...(await this.checkToRun(call, given)), values: undefined });
  }

  /** Faults in a page tool's expressions never reach a server, so they go to the browser's console. */
  async checkToRun(call: Call, given: CheckContext): Promise<Verdict> {
    const verdict = await this.#decide(call, given);
    verdict.faults?.forEach(logError);
    return verdict;
  }

  async #decide(call: Call, given: CheckContext): Promise<Verdict> {
    this.#connection.closing.throwIfAborted();
    const { gate } = this.#connection.session;
    const written = asText(call);
    const context = await this.context({ now: Date.now(), ...given });
    const first = await gate.step(written, context);
    const isHere = this.runsHere(first);
    if (!first.needs && (first.decision === "deny" || !isHere)) {
      return toVerdict(first);
    }
    // The first step resolves the name that the model wrote, and so says whose limits apply.
    const usage = isHere ? this.#ledger.usage(first.tool) : undefined;
    const lookup = (tool: string, args: Arguments) => this.#lookUp(tool, args);
    const known = newKnown();
    const step = () => gate.step(written, { ...context, usage }, known);
    const verdict = toVerdict(await inquire(step, { lookup }, known));
    this.#bases.set(verdict, { context, known });
    return verdict;
  }

  /** The ending of a page tool with its view. `verdict` is the one that let the call run. */
  async addView(verdict: Verdict, ending: Ending): Promise<Ending> {
    const { gate } = this.#connection.session;
    const { tool, arguments: text } = verdict;
    const basis = this.#bases.get(verdict);
    if (!basis) {
      return ending;
    }
    try {
      const [viewed, faults] = await withView(
        ending,
        (result, known) => gate.view({ tool, arguments: text }, result, basis.context, known),
        { lookup: (name, args) => this.#lookUp(name, args) },
        basis.known,
      );
      faults?.forEach(logError);
      return viewed;
    } catch (error) {
      logError(error);
      return ending;
    }
  }

  /** The verdict on a card's edited arguments. Set `reveal` if the model will never see it. */
  checkEdit({ verdict, checkedAt }: Job, text: string, reveal = false): Promise<Verdict> {
    const proposed = { at: checkedAt, arguments: verdict.arguments };
    return this.checkToRun(
      { name: verdict.tool, arguments: text },
      { stage: "confirmed", proposed, reveal },
    );
  }

  #lookUp(tool: string, args: Arguments): Promise<unknown> {
    const connection = this.#connection;
    const timeoutMs = connection.tool(tool)?.timeoutMs ?? 0;
    return withDeadline(timeoutMs, connection.closing, async (signal) => {
      try {
        const value = await untilAborted(signal, callHandler(connection, tool, args, { signal }));
        signal.throwIfAborted();
        return recordOf(value);
      } catch (error) {
        logError(error);
        throw error;
      }
    });
  }

  async identity({ tool, arguments: text }: Verdict): Promise<string> {
    return this.#connection.session.gate.identity(tool, text);
  }
}

/** Whatever a model or an agent sent, as a name and JSON text for the core to judge. */
export function asText(call: Call): { name: string; arguments: string } {
  const { name, arguments: given = "{}" } = Object(call);
  return { name: typeof name === "string" ? name : "", arguments: sourceText(given) };
}
