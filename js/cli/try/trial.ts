// Messages sent to the configured model by the widget's own client. The trial stands in for the
// endpoint, so that it can set the clock and the records, and so that only reads run.
import { atMoment, localOffset, localZone } from "../../client/chat/moment.js";
import { createClient } from "../../client/client.js";
import type { Gate } from "../../core/gate.js";
import { parseJson, stringifyJson } from "../../core/json.js";
import type { Manifest } from "../../core/manifest.js";
import type { Outcome, Verdict } from "../../core/types.js";
import type { Message } from "../../core/wire-types.js";
import { DEFAULT_LIMITS } from "../../server/config/limits.js";
import type { Identity, ModelOptions } from "../../server/config/options.js";
import { ProviderError, unfinished } from "../../server/plugins/relay/failure.js";
import { chunksOf, type Prompt, Provider } from "../../server/plugins/relay/provider.js";
import { systemFor } from "../../server/plugins/relay/system.js";
import { type Cost, costOf, estimateTokens } from "../../server/plugins/relay/tokens.js";
import type { PastCalls } from "../../testing/fixtures.js";
import { examine } from "../examine.js";
import type { Reads } from "../reads.js";

export interface Visitor extends Identity {
  /** RFC 3339. The default is the present. */
  now?: string | undefined;
  /** The default is this machine's. */
  timeZone?: string | undefined;
  history?: PastCalls | undefined;
}

export interface TrialCall {
  name: string;
  arguments: string;
  verdict: Verdict;
  /** Only for a read that ran. */
  outcome?: Outcome | undefined;
}

export interface TrialTurn {
  text: string;
  calls: TrialCall[];
  tokens: Cost;
}

/** The client's errors for a model that never stops calling, or says nothing. The turns show both. */
const IGNORED_ERRORS = ["too_many_turns", "model"];

/** What the client posts to `/model` or to `/calls`. */
type Posted = { messages: Message[]; key: string; name: string; arguments: string };

/** A manifest under which the client forwards every call, so that `examine` gives each verdict. */
function forwardingAll(gate: Gate, audience: string): Manifest {
  const { tools, limits } = gate.publicManifest(audience);
  const open = { description: "", inputSchema: { type: "object" }, confirm: "none" } as const;
  return {
    limits,
    tools: tools.map(({ name, effect }) => ({
      ...open,
      name,
      effect: effect === "read" ? effect : "write",
    })),
  };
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

  /**
   * Sends one message, in a new conversation. `onTurn` gets each of the model's turns, and ends the
   * conversation by answering true. Throws if a turn is not complete.
   */
  async say(
    text: string,
    visitor: Visitor,
    onTurn: (turn: TrialTurn) => boolean,
    reads = this.reads,
  ) {
    const { model } = this.#provider;
    const { format, strict = false } = model;
    const { audience = this.gate.manifest.defaultAudience, now, history } = visitor;
    const user = visitor.user ?? undefined;
    const timeZone = visitor.timeZone ?? localZone();
    const time = now ? Date.parse(now) : Date.now();
    const system = await systemFor(model, { audience, user }, { timeZone });
    const context = { audience, user, now, history, strict, offset: localOffset(time, timeZone) };
    const manifest = forwardingAll(this.gate, audience);
    const run = reads.runnerFor({ audience, user });
    const done: Record<string, number> = Object.create(null);
    const calls = new Map<string, TrialCall>();
    let turn: Omit<TrialTurn, "calls"> | undefined;

    function endTurn(): boolean {
      const isLast = turn !== undefined && onTurn({ ...turn, calls: [...calls.values()] });
      turn = undefined;
      calls.clear();
      return isLast;
    }

    const relay = async ({ messages }: Posted): Promise<Response> => {
      if (endTurn()) {
        return new Response(null, { status: 204 });
      }
      const prompt = { messages: atMoment(messages, time, timeZone), system, audience };
      const { body, ...said } = await this.#ask(prompt);
      turn = said;
      return new Response(body);
    };

    async function settle({ key, ...call }: Posted): Promise<Partial<Outcome>> {
      const verdict = await examine(reads, call, { ...context, calls: { ...done } });
      const { decision, tool, problems } = verdict;
      const outcome = await run(verdict);
      calls.set(key, { name: call.name, arguments: call.arguments, verdict, outcome });
      if (outcome?.status === "done") {
        done[tool] = (done[tool] ?? 0) + 1;
      }
      // A call that is left unrun is pending, so that the model does not repeat it.
      return outcome ?? { tool, problems, status: decision === "deny" ? "denied" : "running" };
    }

    async function fetch(request: Request): Promise<Response> {
      const { pathname } = new URL(request.url);
      const posted = parseJson((await request.text()) || "{}") as Posted;
      const session = { token: "trial", revision: "1", manifest, model: { format, strict } };
      // The client's reports, and its questions about a pending call, change nothing.
      const other = pathname.startsWith("/sessions") ? session : { status: "running" };
      return pathname === "/model"
        ? relay(posted)
        : new Response(stringifyJson(pathname === "/calls" ? await settle(posted) : other));
    }

    const silenceMs = 2 * this.#timeoutMs;
    const client = await createClient({ endpoint: "https://trial.invalid", fetch, silenceMs });
    try {
      for await (const event of client.chat(text)) {
        if (event.type === "verdict") {
          const { key, verdict } = event;
          calls.set(key, { name: verdict.tool, arguments: verdict.arguments, verdict });
        } else if (event.type === "error" && !IGNORED_ERRORS.includes(event.error.code)) {
          throw event.error.cause ?? event.error;
        }
      }
      endTurn();
    } finally {
      await client.close();
    }
  }

  /** Reads a whole response as the relay does, for its cost and for why it is unfinished. */
  async #ask(prompt: Prompt): Promise<{ body: Blob; text: string; tokens: Cost }> {
    const provider = this.#provider;
    const signal = AbortSignal.timeout(this.#timeoutMs);
    const turn = this.gate.turn(provider.model.format, { audience: prompt.audience });
    const chunks = [];
    try {
      for await (const chunk of chunksOf(await provider.send(prompt, signal), signal)) {
        turn.push(chunk);
        chunks.push(chunk as BlobPart);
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
    const tokens = costOf(reply, { input, maxTokens: provider.maxTokens });
    return { body: new Blob(chunks), text: reply.text, tokens };
  }
}
