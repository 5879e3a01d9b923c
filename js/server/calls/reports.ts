// POST /reports: what the browser says it refused or ran. It is journaled as the client's word, and
// no rule or limit counts it.
import { stringifyJson } from "../../core/json.js";
import type { OutcomeStatus, Problem, Repair } from "../../core/types.js";
import { isObject } from "../config/check.js";
import { FIXED, PERIODS } from "../config/limits.js";
import type { Payload } from "../journal/entry.js";
import { marksOf } from "../journal/marks.js";
import { personalPointers, refusalPointers, withoutCode } from "../journal/personal.js";
import { prefixOf } from "../journal/text.js";
import type { Requester } from "../sessions/caller.js";
import type { CallContext, CallSummary } from "./context.js";
import { mayJournal } from "./refusals.js";
import { type Body, expectMember, readArguments, readKey, readName } from "./requests.js";
import { announce, causeOf, countCall } from "./watch.js";

const STATUSES: unknown[] = ["denied", "done", "failed", "declined", "expired", "unknown"];

/** Problems or repairs. */
function readNotes(notes: unknown, member: string): Problem[] | undefined {
  const what = "a list of { code, path, message }";
  expectMember(Array.isArray(notes), member, what);
  const kept = notes.slice(0, FIXED.journaledNotes).map((note: unknown) => {
    const { code, path, message, expected } = isObject(note) ? note : ({} as Body);
    const isNote = typeof code === "string" && typeof path === "string";
    expectMember(isNote && typeof message === "string", member, what);
    return {
      code: prefixOf(code, FIXED.nameLength),
      path: prefixOf(path, FIXED.nameLength),
      message: prefixOf(message, FIXED.messageBytes),
      // The console words a problem in French from this.
      expected: stringifyJson([expected]).length <= FIXED.messageBytes ? expected : undefined,
    };
  });
  return kept.length > 0 ? kept : undefined;
}

function readPayload(body: Body, maxBytes: number): Payload {
  let truncated: true | undefined;
  function bounded(text: string): string {
    const kept = prefixOf(text, maxBytes);
    truncated ||= kept.length < text.length || undefined;
    return kept;
  }

  const { error, result } = body;
  expectMember(error === undefined || typeof error === "string", "error", "a string");
  const resultText = stringifyJson(result);
  const keptResult = bounded(resultText);
  return {
    key: readKey(body.key),
    arguments: bounded(readArguments(body.arguments ?? "")),
    problems: readNotes(body.problems ?? [], "problems"),
    repairs: readNotes(body.repairs ?? [], "repairs") as Repair[] | undefined,
    result: keptResult === resultText ? result : keptResult,
    error: error && bounded(error),
    truncated,
  };
}

export async function report(
  context: CallContext,
  requester: Requester,
  body: Body,
): Promise<void> {
  const { status, durationMs } = body;
  expectMember(STATUSES.includes(status), "status", `one of ${STATUSES.join(", ")}`);
  const isDuration = typeof durationMs === "number" && durationMs >= 0 && durationMs <= PERIODS.day;
  expectMember(
    isDuration || durationMs === undefined,
    "durationMs",
    "at most a day's milliseconds",
  );
  const payload = readPayload(body, context.limits.refusalBytes);

  // The name may need the same repair as in a call, or its personal arguments would go unmasked.
  const asked = readName(body.name);
  const { audience, user } = requester;
  const call = { name: asked, arguments: payload.arguments };
  const verdict = context.gate.check(call, { audience, user, defer: true });
  const tool = context.gate.tool(verdict.tool);
  payload.arguments &&= withoutCode(tool, payload.arguments);
  const isDenied = status === "denied";
  // A page numbers only the rules that it is given, so the rule that refused is found again here.
  const isByRule = isDenied && payload.problems?.some(({ code }) => code === "rule");
  const marks = isByRule ? marksOf(tool, { problems: verdict.problems }) : [];
  const summary: CallSummary = {
    tool: tool?.name,
    decision: isDenied ? "deny" : tool?.confirm === "none" ? "allow" : "confirm",
    status: status as OutcomeStatus,
    ...causeOf(isDenied ? verdict.problems : []),
    source: "client",
    durationMs: isDuration ? Math.round(durationMs) : undefined,
  };
  const personal =
    isDenied || !tool
      ? refusalPointers(context.gate, tool, payload.arguments ?? "")
      : personalPointers(tool);

  await context.store.write(async (transaction) => {
    if (await mayJournal(context, transaction, requester, "client", tool?.name ?? "")) {
      transaction.append({
        event: "call",
        source: "client",
        tool: tool?.name,
        name: tool ? null : asked,
        audience,
        decision: summary.decision,
        status: summary.status,
        duration_ms: summary.durationMs,
        note: marks.length > 0 ? JSON.stringify({ marks }) : null,
        session_id: requester.sessionId,
        user_id: requester.userId,
        payload: stringifyJson({ ...payload, personal }),
      });
    }
  });
  countCall(summary);
  announce(context, summary);
}
