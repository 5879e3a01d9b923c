import type { ModelMessage, ToolSet } from "ai";
import { hasEnded } from "../../client/calls/job.js";
import { waitsForVisitor } from "../../core/life.js";
import { conversationOf } from "./conversation.js";
import { partsOf } from "./history.js";

/** The keys of the calls that the model was told are pending. */
function pendingKeys(messages: readonly ModelMessage[]): Set<string> {
  const values = messages
    .flatMap(partsOf)
    .map((part) => Object(part.type === "tool-result" && Object(part.output).value));
  const pending = values.filter(
    ({ status, key }) => status === "pending" && typeof key === "string",
  );
  return new Set(pending.map(({ key }) => key));
}

function userText(messages: readonly ModelMessage[]): string {
  return messages
    .filter(({ role }) => role === "user")
    .flatMap((message) => [message.content, ...partsOf(message).map((part) => Object(part).text)])
    .filter((text) => typeof text === "string")
    .join("\n");
}

/**
 * Messages to append to `messages`: as labelled data, the outcomes of background and staff calls
 * that have ended, and that `messages` does not have yet.
 */
export async function lateOutcomes(
  tools: ToolSet,
  messages: readonly ModelMessage[],
): Promise<ModelMessage[]> {
  const conversation = conversationOf(tools);
  // In the middle of a turn, another message would hide the visitor's approvals from the SDK.
  if (!conversation || messages.at(-1)?.role === "tool") {
    return [];
  }

  const known = userText(messages);
  const late: ModelMessage[] = [];
  for (const key of pendingKeys(messages)) {
    const label = `outcome of the pending call ${key}`;
    const found = known.includes(label) ? undefined : await conversation.outcome(key);
    const outcome = found && waitsForVisitor(found) ? await conversation.withdraw(found) : found;
    if (outcome && hasEnded(outcome)) {
      const { tool, status, result, problems } = outcome;
      const content = conversation.parts.gate.labelled(label, { tool, status, result, problems });
      late.push({ role: "user", content });
    }
  }
  return late;
}
