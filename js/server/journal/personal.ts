// Which of a call's arguments are personal, as the pointers that its journal entries keep.
import { parseJson } from "../../core/json.js";
import type { ResolvedManifest, ResolvedTool } from "../../core/manifest.js";
import { isObject } from "../config/check.js";
import { pointerTo } from "./text.js";

const EVERY_PROPERTY = "/*";

/** What the visitor types on a card is personal without being listed. */
export function personalPointers(tool: ResolvedTool | undefined): string[] {
  const asked = tool?.askVisitor.map((name) => pointerTo([name]));
  return [...new Set([...(tool?.personal ?? []), ...(asked ?? [])])];
}

/** Only `properties` and `items` are followed, so what is declared another way counts too. */
function undeclaredIn(value: unknown, schema: unknown, path: string[]): string[] {
  const { properties = {}, items } = Object(schema);
  if (Array.isArray(value)) {
    return isObject(items)
      ? value.flatMap((item) => undeclaredIn(item, items, [...path, "*"]))
      : [pointerTo(path)];
  }
  return Object.entries(isObject(value) ? value : {}).flatMap(([key, member]) =>
    Object.hasOwn(properties, key)
      ? undeclaredIn(member, properties[key], [...path, key])
      : [pointerTo([...path, key])],
  );
}

/**
 * A refused call may hold a personal value under a misspelt property, or give it to a misspelt
 * tool. So whatever the manifest does not declare is taken to be personal too.
 */
export function refusalPointers(
  manifest: ResolvedManifest,
  tool: ResolvedTool | undefined,
  text: string,
): string[] {
  if (!tool) {
    const hasPersonal = manifest.tools.some((other) => personalPointers(other).length > 0);
    return hasPersonal ? [EVERY_PROPERTY] : [];
  }
  const listed = personalPointers(tool);
  if (listed.length === 0) {
    return [];
  }
  try {
    return [...new Set([...listed, ...undeclaredIn(parseJson(text), tool.inputSchema, [])])];
  } catch {
    return [EVERY_PROPERTY];
  }
}
