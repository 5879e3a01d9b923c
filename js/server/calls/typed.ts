// Confirmation through a protocol that asks once, and has no card that the visitor could edit.
import { parseJson, stringifyJson } from "../../core/json.js";
import type { Outcome } from "../../core/types.js";
import type { Requester } from "../sessions/caller.js";
import { confirm } from "./confirm.js";
import type { CallContext } from "./context.js";
import { lookUp } from "./submit.js";

/** Confirms a call as it is stored. Of `typed`, only its `askVisitor` properties are taken. */
export async function confirmWithTyped(
  context: CallContext,
  requester: Requester,
  key: string,
  typed?: object | null,
  preview?: string,
): Promise<Outcome> {
  const card = await lookUp(context, requester, key);
  const asked = context.gate.tool(card.tool)?.askVisitor ?? [];
  const values = Object.entries(typed ?? {}).filter(([name]) => asked.includes(name));
  const edited =
    card.arguments !== undefined && values.length > 0
      ? stringifyJson({ ...(parseJson(card.arguments) as object), ...Object.fromEntries(values) })
      : undefined;
  return confirm(context, requester, key, { arguments: edited, preview }, { isFinal: true });
}
