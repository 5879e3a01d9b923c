// POST /model. The page sends only the conversation. The model, system prompt, tools and token cap
// are the server's, so that the key cannot be used for anything but this assistant.
import { expectMember, readKey } from "../../calls/requests.js";
import { DEFAULT_MAX_TOKENS } from "../../config/limits.js";
import type { ModelOptions } from "../../config/options.js";
import { EndpointError, unavailable } from "../../errors.js";
import { readJson } from "../../http/body.js";
import { type Answer, type Exchange, requesterOf } from "../../http/route.js";
import type { Plugin } from "../plugin.js";
import { admit, deleteLapsedLeases } from "./admission.js";
import { forward } from "./forward.js";
import { memoryMessages } from "./memory.js";
import type { RelayNeeds } from "./needs.js";
import { type Provider, providerOf } from "./provider.js";

async function relay(
  needs: RelayNeeds,
  model: ModelOptions,
  provider: Provider,
  exchange: Exchange,
): Promise<Answer> {
  const requester = await requesterOf(needs.sessions, exchange);
  const { messages, conversation: id } = await readJson(
    exchange.request,
    needs.limits.modelBodyBytes,
  );
  expectMember(Array.isArray(messages) && messages.length > 0, "messages", "a list, not empty");
  const conversation = id === undefined ? undefined : readKey(id, "conversation");

  const { audience, user } = requester;
  const settings = {
    model: model.name,
    system:
      typeof model.system === "function" ? await model.system({ audience, user }) : model.system,
    maxTokens: model.maxTokens ?? DEFAULT_MAX_TOKENS,
    strict: model.strict,
    vendor: provider.vendor,
    audience,
  };
  function bodyOf(history: unknown[]): string {
    const built = needs.gate.request(model.format, { ...settings, messages: history });
    if (built.problems) {
      const detail = built.problems.map(({ path, message }) => `${path}: ${message}`).join(" ");
      throw new EndpointError(400, "bad_conversation", detail);
    }
    return built.body;
  }

  // A refused conversation costs none of the budget.
  let body = bodyOf(messages);
  const release = await admit(needs, requester);
  try {
    const facts = await memoryMessages(needs, requester, model.format, {
      messages,
      conversation,
    });
    if (needs.closing.aborted) {
      throw unavailable("The endpoint is closing.");
    }
    body = facts.length > 0 ? bodyOf([...facts, ...messages]) : body;
  } catch (error) {
    release();
    throw error;
  }
  return forward(needs, { model, provider, body, page: exchange.request, release });
}

export function relayPlugin(model: ModelOptions, needs: RelayNeeds): Plugin {
  const provider = providerOf(model);
  return {
    routes: [
      {
        method: "POST",
        path: "/model",
        serve: (exchange) => relay(needs, model, provider, exchange),
      },
    ],
    describe: () => ({ model: { format: model.format, strict: model.strict ?? false } }),
    tidy: () => deleteLapsedLeases(needs),
  };
}
