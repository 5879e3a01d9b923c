// The page's own check of a call, with what the page knows.
import { parseJson, sourceText, stringifyJson } from "../../core/json.js";
import type { Call, CheckContext, Verdict } from "../../core/types.js";
import { toVerdict } from "../../core/verdict.js";
import type { Link } from "../link.js";
import type { Job } from "./job.js";
import type { Ledger } from "./ledger.js";

/** A value as JSON sees it, which is also safe to send to a worker. */
function plain<Value>(value: Value): Value {
  return parseJson(stringifyJson(value)) as Value;
}

export class Checker {
  readonly #link: Link;
  readonly #ledger: Ledger;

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

  async check(call: Call, given: CheckContext = {}): Promise<Verdict> {
    this.#link.closing.throwIfAborted();
    const { gate } = this.#link.session;
    const written = asText(call);
    const context = await this.context(given);
    let verdict = await gate.check(written, context);
    if (verdict.decision !== "deny" && this.runsHere(verdict)) {
      // Only now is it known which tool the name stands for, and so whose limits apply.
      verdict = await gate.check(written, { ...context, usage: this.#ledger.usage(verdict.tool) });
    }
    return toVerdict(verdict);
  }

  checkEdit({ verdict }: Job, text: string): Promise<Verdict> {
    return this.check({ name: verdict.tool, arguments: text }, { stage: "confirmed" });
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
