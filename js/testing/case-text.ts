// Writes a case as an item to add to a test file.
import { Document, isScalar, visit } from "yaml";
import { parseJson, stringifyJson } from "../core/json.js";
import type { Case } from "./case.js";

/** Keys whose values are lists by tool. Each item of those lists gets a line. */
const BY_TOOL = ["records", "after", "history"];

/** Other text is quoted as in JSON, so that an escape which is printed in it reads back the same. */
const PLAIN_TEXT = /^[\p{L}\p{N}\p{P}\p{S} ]*$/u;

export function caseLines(given: Case, format: "yaml" | "json" = "yaml"): string[] {
  const { title, name, arguments: args, ...rest } = given;
  const text = stringifyJson({ title, name, arguments: args, ...rest });
  if (format === "json") {
    return [text];
  }
  const tree = new Document([parseJson(text)]);
  visit(tree, {
    Scalar(_key, node) {
      if (typeof node.value === "string" && !PLAIN_TEXT.test(node.value)) {
        node.type = "QUOTE_DOUBLE";
      }
    },
    Collection(_key, node, [, , , member, ...within]) {
      const key = member && "key" in member && isScalar(member.key) && member.key.value;
      node.flow = BY_TOOL.includes(`${key}`) ? within.length > 2 : member !== undefined;
    },
  });
  return tree.toString({ lineWidth: 0, doubleQuotedAsJSON: true }).trimEnd().split("\n");
}
