import { jsonSchema, type ModelMessage, type Tool, type ToolSet } from "ai";
import { createQueue } from "../../client/waiting.js";
import { ToolError } from "../../core/errors.js";
import { waitsForVisitor } from "../../core/life.js";
import { refuseUnknownKeys } from "../../core/options.js";
import type { Outcome } from "../../core/types.js";
import { expectOption } from "../../server/config/check.js";
import type { Identity } from "../../server/config/options.js";
import { type CarrierParts, internalsOf } from "../../server/internals.js";
import { type Offer, offersTo } from "../../server/offers.js";
import { callerOf } from "../../server/sessions/caller.js";
import type { Endpoint } from "../../server/types.js";
import { APPROVAL_CHECKS, type ApprovalCheck } from "./approval.js";
import { CONVERSATIONS, Conversation, withBareMessage } from "./conversation.js";
import { openApprovals } from "./history.js";

/** `audience` and `user` are the caller, for whom your code vouches. */
export interface ToolSetOptions extends Identity {
  /** Names the chat, as `useChat`'s `id` does. With the caller it makes one session. */
  conversation: string;
  /** The client's address, by which anonymous callers' limits are counted. */
  address?: string;
  /**
   * The messages for this request. Refused approvals are read from them, since the SDK runs no tool
   * for one.
   */
  messages?: readonly ModelMessage[];
  /** By tool call id, the `askVisitor` values and the choices that came with an approval. */
  visitorInput?: Readonly<Record<string, object>>;
  /** By tool call id, the id of the preview that was approved, if not the one of `onApproval`. */
  previews?: Readonly<Record<string, string>>;
  /** Called before the visitor is asked about a call, with its `preview` and `choices`. */
  onApproval?: (outcome: Outcome, call: { toolCallId: string }) => void;
  /** Called with each outcome, including the `display` that stays out of the conversation. */
  onOutcome?: (outcome: Outcome, call: { toolCallId: string }) => void;
}

const OPTION_KEYS = [
  "conversation",
  "audience",
  "user",
  "address",
  "messages",
  "visitorInput",
  "previews",
  "onApproval",
  "onOutcome",
] satisfies (keyof ToolSetOptions)[];

const NOT_ASKED = "Nothing was done: the visitor could not be asked to confirm this.";

const APPROVAL_SKIPPED =
  "`toolApproval` kept the visitor from being asked about a call that only they can confirm. " +
  "Use `toolApproval(tools)` from callgate/ai-sdk for these tools.";

/** The SDK writes outputs with JSON.stringify, which throws on a bigint. */
function withoutBigints(value: unknown): unknown {
  const spell = (_: string, member: unknown) => (typeof member === "bigint" ? `${member}` : member);
  return JSON.parse(JSON.stringify(value ?? null, spell));
}

/** An output may be stored by the page and sent to the model as it is, so it has no `display`. */
function outputOf(parts: CarrierParts, outcome: Outcome): unknown {
  if (outcome.status === "done") {
    return withoutBigints(outcome.result);
  }
  const { text, isError } = parts.gate.tell(outcome);
  if (isError) {
    throw withBareMessage(new ToolError(text));
  }
  return { ...JSON.parse(text), key: outcome.key };
}

function toolMaker(conversation: Conversation, options: ToolSetOptions): (offer: Offer) => Tool {
  const { parts } = conversation;
  // The SDK starts a turn's calls all at once, but writes must run in order.
  const inOrder = createQueue();

  function notify(name: "onOutcome" | "onApproval", outcome: Outcome, toolCallId: string): void {
    try {
      options[name]?.(outcome, { toolCallId });
    } catch (error) {
      // If this error reached the SDK, the model would be told that a finished write had failed.
      parts.report(error, { during: name, tool: outcome.tool });
    }
  }

  return ({ tool: { name: toolName, description, confirm, effect }, schema }) => {
    const ask: ApprovalCheck = async (input, { toolCallId, messages }) => {
      if (confirm !== "visitor") {
        return false;
      }
      // The SDK asks again when an approval comes back, and `execute` will judge that one.
      if (openApprovals(messages).has(toolCallId)) {
        return true;
      }
      const outcome = await conversation.submit({ toolCallId, toolName, input }, messages);
      return waitsForVisitor(outcome) && outcome;
    };

    const tool: Tool = {
      description,
      // The schema has no `validate`, so that a bad call reaches the endpoint and its journal.
      inputSchema: jsonSchema(schema),

      // Unlike `needsApproval`, this is called whatever the application's `toolApproval` says.
      async onInputAvailable({ input, ...place }) {
        // An error here is ignored, since it comes again when the call is approved or executed.
        const asked = await ask(input, place).catch(() => false);
        if (typeof asked === "object") {
          notify("onApproval", asked, place.toolCallId);
        }
      },

      needsApproval: async (input, place) => (await ask(input, place)) !== false,

      async execute(input, { toolCallId, messages }) {
        const approval =
          confirm === "visitor" ? openApprovals(messages).get(toolCallId) : undefined;
        const run = () =>
          approval?.approved
            ? conversation.confirm(
                approval,
                options.visitorInput?.[toolCallId],
                options.previews?.[toolCallId],
              )
            : conversation.submit({ toolCallId, toolName, input }, messages);
        const outcome = await (effect === "read" ? run() : inOrder(run));
        notify("onOutcome", outcome, toolCallId);
        if (waitsForVisitor(outcome) && !approval) {
          parts.report(new Error(APPROVAL_SKIPPED), { during: "toolApproval", tool: toolName });
          throw withBareMessage(new ToolError(NOT_ASKED));
        }
        return outputOf(
          parts,
          waitsForVisitor(outcome) ? await conversation.withdraw(outcome) : outcome,
        );
      },
    };
    APPROVAL_CHECKS.set(tool, ask);
    return tool;
  };
}

/**
 * The caller's server tools, as an AI SDK tool set. Make one for each request.
 *
 * @example
 * const tools = await createToolSet(endpoint, { conversation: id, user, messages });
 * streamText({ model, messages, tools, experimental_repairToolCall: repairToolCall });
 */
export async function createToolSet(endpoint: Endpoint, options: ToolSetOptions): Promise<ToolSet> {
  const parts = internalsOf(endpoint).carrier;
  refuseUnknownKeys("the options of createToolSet", options, OPTION_KEYS);
  const { conversation: name, audience, user, address, messages = [] } = options ?? {};
  expectOption(typeof name === "string" && name !== "", "conversation", "the chat's id");
  expectOption(Array.isArray(messages), "messages", "an array, not a promise of one");

  const caller = callerOf({ audience, user }, address);
  const conversation = new Conversation(parts, await parts.sessions.named(caller, `chat ${name}`));
  for (const approval of openApprovals(messages).values()) {
    if (!approval.approved) {
      await conversation.decline(approval);
    }
  }

  const makeTool = toolMaker(conversation, options);
  // With no prototype, a call to "constructor" finds no tool.
  const tools: ToolSet = Object.create(null);
  for (const offer of offersTo(parts.gate, caller.audience)) {
    const tool = makeTool(offer);
    CONVERSATIONS.set(tool, conversation);
    tools[offer.tool.name] = tool;
  }
  return tools;
}
