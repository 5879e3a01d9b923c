// Confirming a `verify` call: with no code it sends one, and with one it checks it. The code is
// taken out of the arguments here, so no check, stored call or journal entry ever holds it.
import { parseJson, stringifyJson } from "../../../core/json.js";
import { waitsForVisitor } from "../../../core/life.js";
import type { ResolvedTool } from "../../../core/manifest.js";
import type { Outcome, Problem } from "../../../core/types.js";
import type { Calls } from "../../calls/calls.js";
import { beforeDeadline } from "../../calls/deadline.js";
import { callByKey } from "../../calls/repeats.js";
import { type Body, expectMember, readArguments } from "../../calls/requests.js";
import { isObject } from "../../config/check.js";
import type { Requester } from "../../sessions/caller.js";
import { adjustQuota } from "../../store/counters.js";
import type { Store } from "../../store/store.js";
import { type CodeRequest, type Codes, challengeOf } from "./codes.js";

/** Delivers a code, or rejects. */
export type SendCode = (
  request: CodeRequest,
  message: { code: string; language: string; signal: AbortSignal },
) => Promise<unknown>;

export interface Verifier {
  tool: ResolvedTool;
  send: SendCode;
}

interface Needs {
  store: Store;
  codes: Codes;
  /** By tool name. */
  verifiers: Map<string, Verifier>;
  /** Tells the owner why a code could not be sent. */
  reportUnsent(error: unknown, tool: ResolvedTool, personal: { email: string; code: string }): void;
}

const REFUSALS = {
  code_wrong: "That is not the code that was sent to this address.",
  code_expired: "That code no longer works. Ask for a new one.",
  code_limit: "Too many codes have been asked for or tried. Try again later.",
  code_unsent: "The code could not be sent. Check the address, and try again.",
};

type Refusal = keyof typeof REFUSALS;

function problemsOf(code: Refusal): Problem[] {
  const path = code === "code_wrong" || code === "code_expired" ? "/code" : "";
  return [{ code, path, message: REFUSALS[code] }];
}

/** What the visitor confirmed. A code may have been pasted with spaces or a dash. */
function readAnswer({ arguments: text = "{}", code: beside }: Body) {
  let given: unknown;
  try {
    given = parseJson(readArguments(text));
  } catch {
    // It is refused below, since a refusal by the check would journal the text.
  }
  const { email, code = beside, ...others } = Object(given);
  const isAnswer = isObject(given) && Object.keys(others).length === 0;
  expectMember(isAnswer, "arguments", 'JSON text with at most "email" and "code"');
  const digits = String(code ?? "").normalize("NFKC");
  return { email: email as unknown, code: digits.replace(/[\s\p{Pd}\p{Cf}]/gu, "") };
}

/** Undefined once the code has been sent. */
async function sendCode(
  { store, codes, reportUnsent }: Needs,
  { tool, send }: Verifier,
  request: CodeRequest,
  language: string,
): Promise<Refusal | undefined> {
  const drawn = await store.write(({ db }) => codes.draw(db, request));
  if (!drawn) {
    return "code_limit";
  }
  const { code, taken } = drawn;
  try {
    await beforeDeadline(tool.timeoutMs, (signal) => send(request, { code, language, signal }));
  } catch (error) {
    reportUnsent(error, tool, { email: request.email, code });
    // An outage of the mail server must not lock the address out.
    await store.write(({ db }) => adjustQuota(db, taken, -1));
    return "code_unsent";
  }
  await store.write(({ db }) => codes.expect(db, request, code));
  return undefined;
}

/** `calls`, where a `verify` call is confirmed only with its code. */
export function withCodes(calls: Calls, needs: Needs): Calls {
  const { store, codes, verifiers } = needs;

  /** Adds to a waiting card where its code went, which may be an address that the visitor edited. */
  async function withRecipient(requester: Requester, card: Outcome): Promise<Outcome> {
    if (!verifiers.has(card.tool) || !waitsForVisitor(card)) {
      return card;
    }
    const { call } = await callByKey(store.db, requester, card.key);
    const { callId, email } = (await challengeOf(store.db, requester.sessionId)) ?? {};
    return callId === call.row.id
      ? { ...card, arguments: stringifyJson({ email }), codeSentTo: email }
      : card;
  }

  async function outcome(requester: Requester, key: string): Promise<Outcome> {
    return withRecipient(requester, await calls.outcome(requester, key));
  }

  async function confirm(requester: Requester, key: string, body: Body): Promise<Outcome> {
    const card = await outcome(requester, key);
    const verifier = verifiers.get(card.tool);
    if (!verifier) {
      return calls.confirm(requester, key, body);
    }
    const { email = Object(parseJson(card.arguments ?? "{}")).email, code } = readAnswer(body);
    const checked = { arguments: stringifyJson({ email }), preview: body.preview };
    // No code goes to an address that the schema or a rule refuses.
    if (!waitsForVisitor(card) || (await calls.preview(requester, key, checked)).problems.length) {
      return calls.confirm(requester, key, checked);
    }

    const { call } = await callByKey(store.db, requester, key);
    const request = { requester, callId: call.row.id, email };
    const refusal = await (code === ""
      ? sendCode(needs, verifier, request, String(body.language ?? "en"))
      : store.write(({ db }) => codes.check(db, request, code)));
    if (refusal) {
      const problems = problemsOf(refusal);
      const reason = "The visitor may correct it.";
      await calls.note(requester, key, { status: "denied", reason, problems }, checked.arguments);
      return { key: card.key, tool: card.tool, status: "denied", problems };
    }
    if (code !== "") {
      return calls.confirm(requester, key, checked);
    }
    const sent = { status: "needs_confirmation", reason: "A code was sent." } as const;
    await calls.note(requester, key, sent, checked.arguments);
    return outcome(requester, key);
  }

  return {
    ...calls,
    submit: async (requester, ...call) =>
      withRecipient(requester, await calls.submit(requester, ...call)),
    outcome,
    confirm,
  };
}
