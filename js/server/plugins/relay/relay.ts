// POST /model. The page sends only the conversation. The model, system prompt, tools and token cap
// are the server's, so that the key cannot be used for anything but this assistant.
import type { Format, Message } from "../../../core/wire-types.js";
import { expectMember, readKey } from "../../calls/requests.js";
import type { ModelOptions } from "../../config/options.js";
import { closingError } from "../../errors.js";
import { readJson } from "../../http/body.js";
import { type Answer, type Exchange, requesterOf } from "../../http/route.js";
import { traceModel } from "../../telemetry.js";
import type { ModelRequest, Plugin } from "../plugin.js";
import { ModelBudget } from "./budget.js";
import { type Ending, forward } from "./forward.js";
import { memoryMessages } from "./memory.js";
import type { RelayNeeds } from "./needs.js";
import { Provider } from "./provider.js";
import { systemFor } from "./system.js";
import { costOf, estimateTokens } from "./tokens.js";

/** Tells the owner of an audience that has more tools than the provider takes. */
function warnOfTools({ gate, report }: RelayNeeds, format: Format): void {
  const { tools, defaultAudience } = gate.manifest;
  for (const audience of new Set(tools.flatMap((tool) => tool.audiences ?? defaultAudience))) {
    for (const { code, message } of gate.declarationWarnings(format, { audience })) {
      if (code === "too_many_tools") {
        report(new Error(`For the audience "${audience}": ${message}`), "model");
      }
    }
  }
}

export function relayPlugin(options: ModelOptions, needs: RelayNeeds): Plugin {
  const { gate, sessions, limits, peers, report, closing } = needs;
  const provider = new Provider(options, gate);
  const { model } = provider;
  const budget = new ModelBudget(needs);
  /** The requests whose cost is not yet stored, or whose turn a plugin is still handling. */
  const unfinished = new Set<Promise<unknown>>();

  async function isSilenced(asked: ModelRequest): Promise<boolean> {
    const answers = await Promise.all(peers().map((plugin) => plugin.silences?.(asked)));
    return answers.includes(true);
  }

  /** Reserves a request's share of the budget, and gives the function to call when it is over. */
  async function begin(asked: ModelRequest, input: number): Promise<(ending: Ending) => void> {
    const pay = await budget.reserve(asked.requester, input);
    const began = performance.now();
    const endSpan = traceModel(model, asked.requester.sessionId);
    let settle: (work: Promise<unknown>) => void;
    const settled: Promise<void> = new Promise((resolve) => {
      settle = resolve;
    }).then(() => {
      unfinished.delete(settled);
    });
    unfinished.add(settled);
    needs.waitUntil?.(settled);

    return ({ reply, wasAborted }) => {
      endSpan(reply);
      const abortedAfterMs = wasAborted ? performance.now() - began : undefined;
      const paid = pay(costOf(reply, { input, maxTokens: provider.maxTokens, abortedAfterMs }));
      const listeners = peers()
        .map(async (plugin) => reply && plugin.hear?.({ ...asked, reply }))
        .map((listener) => listener.catch((error) => report(error, "model")));
      settle(Promise.all([paid, ...listeners]));
    };
  }

  async function serve(exchange: Exchange): Promise<Answer> {
    const requester = await requesterOf(sessions, exchange);
    const body = await readJson(exchange.request, limits.modelBodyBytes);
    const messages = body.messages as Message[];
    expectMember(Array.isArray(messages) && messages.length > 0, "messages", "a list, not empty");
    const conversation =
      body.conversation === undefined ? undefined : readKey(body.conversation, "conversation");

    const system = await systemFor(model, requester, body);
    const prompt = { messages, system, audience: requester.audience };
    // A refused conversation costs none of the budget, and no plugin hears of it.
    const input = estimateTokens(provider.requestFor(prompt));
    const asked = { requester, conversation, format: model.format, messages };
    if (await isSilenced(asked)) {
      return { status: 204 };
    }

    const onEnd = await begin(asked, input);
    try {
      prompt.messages = [...(await memoryMessages(needs, asked)), ...messages];
      if (closing.aborted) {
        throw closingError();
      }
    } catch (error) {
      onEnd({ reply: undefined, wasAborted: false });
      throw error;
    }
    return forward(needs, { provider, prompt, page: exchange.request, onEnd });
  }

  return {
    routes: [{ method: "POST", path: "/model", serve }],
    describe: () => ({ model: { format: model.format, strict: model.strict ?? false } }),
    start: () => warnOfTools(needs, model.format),
    tidy: () => budget.deleteLapsed(),
    async close() {
      await Promise.all(unfinished);
    },
  };
}
