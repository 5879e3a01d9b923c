// Policies that load, but let one caller reach another's records. `createEndpoint`, `serve` and `lint`
// all warn of these.
import { CALL_MEDIA_TYPE } from "../../core/envelope.js";
import type { Gate } from "../../core/gate.js";
import { stringifyJson } from "../../core/json.js";
import type { Reads, ResolvedTool } from "../../core/manifest.js";
import type { Problem } from "../../core/types.js";

/** Whether an `http` tool's request names its caller. It goes by the template's text, so is only advice. */
export function requestReadsUser({ run }: ResolvedTool): boolean {
  const text = stringifyJson(run);
  return text.includes("{user.") || text.includes(CALL_MEDIA_TYPE);
}

/** Whether everyone who may call `tool` can have any whole result of `read` just by calling it. */
function isOpenAnyway({ audiences, rules, result }: ResolvedTool, tool: ResolvedTool): boolean {
  const isOffered = !audiences || tool.audiences?.every((each) => audiences.includes(each));
  return Boolean(isOffered) && rules.length === 0 && result.model.includes("");
}

/** The arguments that choose a record of `read`, with no help from the user. */
function choosersOf({ choosers }: Reads, read: string): string[] {
  return choosers.flatMap((entry) =>
    entry.startsWith(`${read}/`) ? entry.slice(read.length + 1) : [],
  );
}

/** The look-ups whose records a caller can choose, and then see in a message, choice or preview. */
function exposedLookups(gate: Gate, tool: ResolvedTool): string[] {
  const { shown } = gate.reads(tool.name);
  return shown.lookups.filter((name) => {
    const read = gate.tool(name) as ResolvedTool;
    // A service that is told the user can keep other people's records back by itself.
    return (
      choosersOf(shown, name).length > 0 && !requestReadsUser(read) && !isOpenAnyway(read, tool)
    );
  });
}

/** The first rule that denies unless what one of `choosers` chose is the caller's; or -1. */
function guardOf(
  gate: Gate,
  { name, rules, askVisitor }: ResolvedTool,
  choosers?: string[],
): number {
  return gate.reads(name).rules.findIndex(({ user, related, lookups, arguments: named }, index) => {
    const isUsers = choosers
      ? related.some((key) => key === "*" || choosers.includes("*") || choosers.includes(key))
      : user;
    // A guest shows that a record is theirs by typing something that is in it.
    const isTyped = lookups.length > 0 && named.some((key) => askVisitor.includes(key));
    return (rules[index]?.otherwise ?? "deny") === "deny" && (isUsers || isTyped);
  });
}

function* recordLeaks(gate: Gate, tool: ResolvedTool, path: string): Generator<Problem> {
  const { name, rules } = tool;
  const reads = gate.reads(name);
  const onUser = reads.rules.findIndex(
    ({ user }, index) => user && rules[index]?.otherwise === "staff",
  );
  const guards = exposedLookups(gate, tool).map(
    (read) => [read, guardOf(gate, tool, choosersOf(reads.shown, read))] as const,
  );
  const [exposed, guard = -1] = guards.find(([, index]) => index < 0) ?? guards[0] ?? [];

  if (onUser >= 0 && guardOf(gate, tool) < 0) {
    yield {
      code: "user_only_escalates",
      path: `${path}/rules/${onUser}/otherwise`,
      message: `The only rule of "${name}" on user is "otherwise: staff", so a caller who fails it is not refused, and sees the card. Add a rule that denies.`,
    };
  } else if (guard < 0 && exposed) {
    yield {
      code: "unguarded_record",
      path,
      message: `"${name}" shows a record of "${exposed}" that no rule relates to user, so a caller can see another's. Add one, such as record.customer == user.id.`,
    };
  }

  const values = Object.keys(tool.let ?? {});
  const telling = rules.findIndex(({ message }) =>
    values.some((value) => stringifyJson(message).match(`\\{ *${value} *[:}]`)),
  );
  if (exposed && telling >= 0 && telling <= guard && reads.rules[guard]?.lookups.length) {
    yield {
      code: "unguarded_record",
      path: `${path}/rules/${telling}/message`,
      message: `This message can show a record of "${exposed}" before the rule on user has held. Put that rule first, with no value in its message.`,
    };
  }
}

export function* leaksOf(gate: Gate): Generator<Problem> {
  for (const [index, tool] of gate.manifest.tools.entries()) {
    const { name, audiences = [], run } = tool;
    // A tool with no audience is only looked up, by rules that may test whose the record is.
    const isForMembers = audiences.length > 0 && !audiences.includes("public");
    const readsUser = gate.reads(name).user || requestReadsUser(tool);
    if (isForMembers && typeof run === "object" && "http" in run && !readsUser) {
      yield {
        code: "user_unused",
        path: `/tools/${index}/run/http`,
        message: `"${name}" never uses the user, so one caller can reach another's records. Bind {user.id}.`,
      };
    }
    yield* recordLeaks(gate, tool, `/tools/${index}`);
  }
}
