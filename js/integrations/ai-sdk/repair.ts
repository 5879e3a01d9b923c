import type { ToolCallRepairFunction, ToolSet } from "ai";
import type { Problem } from "../../core/types.js";
import { CONVERSATIONS, conversationOf } from "./conversation.js";

const UNREADABLE: Problem = {
  code: "malformed_json",
  path: "",
  message: "The AI SDK could not read this call, or had not offered its tool.",
};

/**
 * For `repairToolCall`, or `experimental_repairToolCall` in AI SDK 6. The SDK refuses an unknown
 * name or malformed JSON before any tool hears of it. This journals those calls, and mends a name
 * such as `functions.check_stock`.
 */
export const repairToolCall: ToolCallRepairFunction<ToolSet> = async ({ toolCall, tools }) => {
  const { toolName: name, input } = toolCall;
  const conversation = conversationOf(tools);
  const isForeign = Object.hasOwn(tools, name) && !CONVERSATIONS.has(tools[name] as object);
  if (!conversation || isForeign) {
    return null;
  }

  const { audience } = conversation.requester;
  const verdict = conversation.parts.gate.check({ name, arguments: input }, { audience });
  if (verdict.tool !== name && Object.hasOwn(tools, verdict.tool) && verdict.args) {
    return { ...toolCall, toolName: verdict.tool };
  }
  await conversation.refuse(name, input, UNREADABLE);
  return null;
};
