// Declarations that load but are weak.
import type { Gate } from "../../core/gate.js";
import type { ResolvedTool, Tool } from "../../core/manifest.js";
import { describing } from "../../core/outline.js";
import type { Problem } from "../../core/types.js";
import { schemaWeaknesses } from "./schemas.js";

/** Shorter than this, a description cannot say both what a tool does and to what. */
const THIN_DESCRIPTION = 25;

/** A rule that reads a property which was left out fails, with a message about something else. */
function* unguardedReads(gate: Gate, name: string, path: string): Generator<Problem> {
  const schemas = describing([gate.outline(name)]);
  const isOptional = (key: string) =>
    schemas.some(({ properties }) => properties.has(key)) &&
    !schemas.some(({ required }) => required.includes(key));
  for (const [index, { arguments: read, tested }] of gate.reads(name).rules.entries()) {
    const place = `${path}/rules/${index}/${gate.tool(name)?.rules[index]?.once ? "once" : "require"}`;
    for (const key of read.filter((each) => isOptional(each) && !tested.includes(each))) {
      yield {
        code: "unguarded_optional",
        path: place,
        message: `"${key}" is optional, and this rule can deny a call without it. Test has(args.${key}).`,
      };
    }
  }
}

/** `written` is the tool as its owner wrote it, which tells a default from a choice. */
export function* toolWeaknesses(
  gate: Gate,
  tool: ResolvedTool,
  written: Tool,
  path: string,
): Generator<Problem> {
  const { name, description, effect, audiences, run } = tool;
  const isPublic = audiences?.includes("public") ?? true;

  if (description.trim().length < THIN_DESCRIPTION) {
    yield {
      code: "thin_description",
      path: `${path}/description`,
      message: `A model chooses tools by their descriptions. Say what "${name}" does and when to use it.`,
    };
  }
  // `verify` has caps of its own.
  const isLimited = Object.keys(written.limit ?? {}).length > 0 || tool.builtin === "verify";
  if (isPublic && effect !== "read" && run !== "page" && !isLimited) {
    yield {
      code: "unlimited_write",
      path,
      message: `Anyone may call "${name}" ${tool.limit.perDay} times a day, and it writes. Set a "limit".`,
    };
  }
  if (isPublic && gate.reads(name).history.length > 0) {
    yield {
      code: "anonymous_history",
      path,
      message: `"${name}" reads history, and a new session resets an anonymous caller's. Give it "audiences" that are signed in, or rely on "limit".`,
    };
  }
  if (written.inputSchema !== undefined) {
    yield* schemaWeaknesses(gate.outline(name), `${path}/inputSchema`);
  }
  yield* unguardedReads(gate, name, path);
}
