// The page's own check of a call, with what the page knows.
import { parseJson, sourceText, stringifyJson } from "../../core/json.js";
import { type Ending, recordOf } from "../../core/life.js";
import { inquire, newKnown } from "../../core/records.js";
import type { Arguments, Call, CheckContext, Known, Verdict } from "../../core/types.js";
import { toVerdict } from "../../core/verdict.js";
import { withView } from "../../core/view.js";
import { type Link, logError } from "../link.js";
import { untilAborted, withDeadline } from "../waiting.js";
import { callHandler } from "./handler.js";
import type { Job } from "./job.js";
import type { Ledger } from "./ledger.js";

/** A value as JSON sees it, which is also safe to send to a worker. */
function plain<Value>(value: Value): Value {
  return parseJson(stringifyJson(value)) as Value;
}

export class Checker {
  readonly #link: Link;
  readonly #ledger: Ledger;
  /** What each verdict on a page tool rests on, from which its view is made too. */
  readonly #bases = new WeakMap<Verdict, { context: CheckContext; known: Known }>();

  constructor(link: Link, ledger: Ledger) {
    this.#link = link;
    this.#ledger = ledger;
  }

  runsHere(verdict: Verdict): boolean {
    return verdict.run === "page" || !this.#link.http;
  }

  async context(given: CheckContext): Promise<CheckContext> {
    const link = this.#link;
    return {
      audience: link.session.manifest.defaultAudience,
      user: plain(await link.user()),
      calls: this.#ledger.calls(),
      defer: Boolean(link.http),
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
    this.#link.closing.throwIfAborted();
    const { gate } = this.#link.session;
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
    const { gate } = this.#link.session;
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

  /** The verdict on what a visitor made of a card. `reveal` is for one that only the card shows. */
  checkEdit({ verdict, checkedAt }: Job, text: string, reveal = false): Promise<Verdict> {
    const proposed = { at: checkedAt, arguments: verdict.arguments };
    return this.checkToRun(
      { name: verdict.tool, arguments: text },
      { stage: "confirmed", proposed, reveal },
    );
  }

  #lookUp(tool: string, args: Arguments): Promise<unknown> {
    const link = this.#link;
    return withDeadline(link.tool(tool)?.timeoutMs ?? 0, link.closing, async (signal) => {
      try {
        const value = await untilAborted(signal, callHandler(link, tool, args, { signal }));
        signal.throwIfAborted();
        return recordOf(value);
      } catch (error) {
        logError(error);
        throw error;
      }
    });
  }

  async identity({ tool, arguments: text }: Verdict): Promise<string> {
    return this.#link.session.gate.identity(tool, text);
  }
}

/** Whatever a model or an agent sent, as a name and JSON text for the core to judge. */
export function asText(call: Call): { name: string; arguments: string } {
  const { name, arguments: given = "{}" } = Object(call);
  return { name: typeof name === "string" ? name : "", arguments: sourceText(given) };
}
