// Messages sent to the configured model, as the relay would send them. Only reads run.
import { localOffset, localZone, momentOf } from "../../client/chat/moment.js";
import type { Gate } from "../../core/gate.js";
import type { CheckContext, Outcome } from "../../core/types.js";
import type { Answer, Message, TurnCall, TurnResult } from "../../core/wire-types.js";
import { DEFAULT_LIMITS } from "../../server/config/limits.js";
import type { Identity, ModelOptions } from "../../server/config/options.js";
import { ProviderError, unfinished } from "../../server/plugins/relay/failure.js";
import { chunksOf, type Prompt, Provider } from "../../server/plugins/relay/provider.js";
import { systemFor } from "../../server/plugins/relay/system.js";
import { type Cost, costOf, estimateTokens } from "../../server/plugins/relay/tokens.js";
import type { PastCalls } from "../../testing/fixtures.js";
import { examineAgain } from "../examine.js";
import type { Reads } from "../reads.js";

export interface Visitor extends Identity {
  /** RFC 3339. The default is the present. */
  now?: string | undefined;
  /** The default is this machine's. */
  timeZone?: string | undefined;
  history?: PastCalls | undefined;
}

export interface TrialCall extends TurnCall {
  /** Only for a read that ran. */
  outcome?: Outcome | undefined;
}

export interface TrialTurn {
  text: string;
  calls: TrialCall[];
  tokens: Cost;
}

/** What the model is told of a call. One that is left unrun is pending, so that it is not repeated. */
function answerTo(call: TrialCall): Answer {
  const { decision, problems } = call.verdict;
  const status = decision === "deny" ? "denied" : "needs_confirmation";
  return { call, outcome: call.outcome ?? { status, problems } };
}

export class Trial {
  readonly gate: Gate;
  readonly reads: Reads;
  readonly #provider: Provider;
  readonly #timeoutMs: number;

  constructor(reads: Reads, model: ModelOptions) {
    const { gate, options } = reads.site;
    this.gate = gate;
    this.reads = reads;
    this.#provider = new Provider(model, gate);
    this.#timeoutMs = options.limits?.modelTimeoutMs ?? DEFAULT_LIMITS.modelTimeoutMs;
  }

  /** The model's turns for one message, in a new conversation. Throws if one is not complete. */
  async *say(text: string, visitor: Visitor, reads = this.reads): AsyncGenerator<TrialTurn> {
    const { gate } = this;
    const { model } = this.#provider;
    const { strict = false } = model;
    const { audience = gate.manifest.defaultAudience, now, history } = visitor;
    const user = visitor.user ?? undefined;
    const timeZone = visitor.timeZone ?? localZone();
    const system = await systemFor(model, { audience, user }, { timeZone });
    const time = now ? Date.parse(now) : Date.now();
    const offset = localOffset(time, timeZone);
    const messages: Message[] = [];
    for (const input of [momentOf(time, timeZone), { text }]) {
      messages.push(...gate.userMessages(model.format, messages, input));
    }

    const run = reads.runnerFor({ audience, user });
    const done: Record<string, number> = Object.create(null);
    for (let turns = 0; turns < gate.manifest.limits.turnsPerMessage; turns++) {
      const context = { audience, user, now, offset, calls: { ...done }, strict };
      const { reply, tokens } = await this.#ask({ messages, system, audience }, context);
      const calls: TrialCall[] = [];
      for (const call of reply.calls) {
        const verdict = await examineAgain(reads, call, { ...context, history });
        const outcome = await run(verdict);
        calls.push({ ...call, verdict, outcome });
        if (outcome?.status === "done") {
          done[outcome.tool] = (done[outcome.tool] ?? 0) + 1;
        }
      }
      yield { text: reply.text, calls, tokens };
      if (calls.length === 0) {
        return;
      }
      messages.push(...reply.messages, ...gate.results(model.format, calls.map(answerTo)));
    }
  }

  async #ask(prompt: Prompt, context: CheckContext): Promise<{ reply: TurnResult; tokens: Cost }> {
    const provider = this.#provider;
    const signal = AbortSignal.timeout(this.#timeoutMs);
    const turn = this.gate.turn(provider.model.format, { ...context, explain: true });
    try {
      for await (const chunk of chunksOf(await provider.send(prompt, signal), signal)) {
        turn.push(chunk);
      }
    } catch (cause) {
      turn.dispose();
      const message = signal.aborted
        ? "The provider took longer than limits.modelTimeoutMs."
        : `The connection to the provider dropped (${cause}).`;
      throw cause instanceof ProviderError ? cause : new ProviderError(message, { cause });
    }
    const reply = turn.end();
    if (reply.status !== "complete") {
      throw unfinished(provider.model, reply);
    }
    const input = estimateTokens(provider.requestFor(prompt));
    return { reply, tokens: costOf(reply, { input, maxTokens: provider.maxTokens }) };
  }
}
