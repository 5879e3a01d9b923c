// Confirmation through a protocol that asks once, and has no card that the visitor could edit.

import { parseJson, stringifyJson } from "../../core/json.js";
import { pointerTo } from "../../core/pointer.js";
import type { Choices, Outcome } from "../../core/types.js";
import type { Requester } from "../sessions/caller.js";
import { confirm } from "./confirm.js";
import type { CallContext } from "./context.js";
import { callByKey } from "./repeats.js";
import { currentOutcome } from "./submit.js";

/** The values that a top-level argument may take, if it has choices. */
export function choicesOf({ choices }: Outcome, name: string): Choices[string] | undefined {
  return choices?.[pointerTo("", name)];
}

/**
 * Confirms a call as it is stored. Of `typed`, only its `askVisitor` properties and those that have
 * choices are taken. With no `preview`, the visitor is taken to have seen only the first one.
 */
export async function confirmWithTyped(
  context: CallContext,
  requester: Requester,
  key: string,
  typed?: object | null,
  preview?: string,
): Promise<Outcome> {
  const card = await currentOutcome(context, requester, key);
  const asked = context.gate.tool(card.tool)?.askVisitor ?? [];
  const values = Object.entries(typed ?? {}).filter(
    ([name]) => asked.includes(name) || choicesOf(card, name),
  );
  const edited =
    card.arguments !== undefined && values.length > 0
      ? stringifyJson({ ...(parseJson(card.arguments) as object), ...Object.fromEntries(values) })
      : undefined;
  const { call } = await callByKey(context.store.db, requester, key);
  const body = { arguments: edited, preview: preview ?? call.work?.firstPreview };
  return confirm(context, requester, key, body, { isFinal: true });
}
