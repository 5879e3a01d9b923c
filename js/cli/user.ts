// Which parts of a tool read the signed-in user. It is judged from their text, so it is only good
// for advice: the core alone decides calls.
import { CALL_MEDIA_TYPE } from "../core/envelope.js";
import { stringifyJson } from "../core/json.js";
import type { ResolvedTool, Rule } from "../core/manifest.js";

/** A rule's text without what its string literals hold. */
export function codeOf({ require }: Rule): string {
  return require.replace(/"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'/gs, '""');
}

export function ruleReadsUser(rule: Rule): boolean {
  return /(?<![\w.])user\b/.test(codeOf(rule));
}

export function requestReadsUser({ run }: ResolvedTool): boolean {
  const text = stringifyJson(run);
  return text.includes("{user.") || text.includes(CALL_MEDIA_TYPE);
}

export function readsUser(tool: ResolvedTool): boolean {
  return requestReadsUser(tool) || tool.rules.some(ruleReadsUser);
}
