// Which of a call's arguments are personal, as the pointers that its journal entries keep.

import type { Gate } from "../../core/gate.js";
import { parseJson } from "../../core/json.js";
import type { ResolvedTool } from "../../core/manifest.js";
import { describing, type Outline } from "../../core/outline.js";
import { pointerTo } from "../../core/pointer.js";
import { isObject } from "../config/check.js";

const EVERY_PROPERTY = "/*";

/** What the visitor types on a card is personal without being listed. */
export function personalPointers(tool: ResolvedTool | undefined): string[] {
  const asked = tool?.askVisitor.map((name) => pointerTo("", name));
  return [...new Set([...(tool?.personal ?? []), ...(asked ?? [])])];
}

/** A model may put in its `verify` call the code that a visitor typed in the chat. */
export function withoutCode(tool: ResolvedTool | undefined, text: string): string {
  const isVerify = tool?.builtin === "verify";
  return isVerify ? text.replace(/(code"\s*:\s*)("[^"]*"?|\d+)/gi, '$1"[hidden]"') : text;
}

/** What no branch of the schema declares by name, or as an item. */
function undeclaredIn(value: unknown, given: Outline[], path: string): string[] {
  if (given.length === 0) {
    return [path];
  }
  const schemas = describing(given);
  if (Array.isArray(value)) {
    const items = schemas.flatMap((schema) => schema.items);
    return items.length > 0
      ? value.flatMap((item) => undeclaredIn(item, items, `${path}/*`))
      : [path];
  }
  return Object.entries(isObject(value) ? value : {}).flatMap(([key, member]) => {
    const declared = schemas.flatMap(({ properties }) => properties.get(key) ?? []);
    return undeclaredIn(member, declared, pointerTo(path, key));
  });
}

/**
 * A refused call may hold a personal value under a misspelt property, or give it to a misspelt
 * tool. So whatever the manifest does not declare is taken to be personal too.
 */
export function refusalPointers(
  gate: Gate,
  tool: ResolvedTool | undefined,
  text: string,
): string[] {
  if (!tool) {
    const hasPersonal = gate.manifest.tools.some((other) => personalPointers(other).length > 0);
    return hasPersonal ? [EVERY_PROPERTY] : [];
  }
  const listed = personalPointers(tool);
  if (listed.length === 0) {
    return [];
  }
  try {
    return [
      ...new Set([...listed, ...undeclaredIn(parseJson(text), [gate.outline(tool.name)], "")]),
    ];
  } catch {
    return [EVERY_PROPERTY];
  }
}
