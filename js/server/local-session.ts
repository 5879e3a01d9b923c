import { sourceText } from "../core/json.js";
import { refuseUnknownKeys } from "../core/options.js";
import { CONFIRMATION_KEYS, readKey } from "./calls/requests.js";
import type { Identity } from "./config/options.js";
import type { CarrierParts } from "./internals.js";
import { callerOf, type Requester } from "./sessions/caller.js";
import type { Use } from "./sessions/sessions.js";
import { randomId } from "./store/digest.js";
import type { Session } from "./types.js";

function asText(args: string | object | undefined): string | undefined {
  return args === undefined ? undefined : sourceText(args);
}

/** Opens a session or, given its token, resumes one. */
export async function localSession(
  { gate, sessions, calls }: CarrierParts,
  { address, ...identity }: Identity & { address?: string },
  givenToken?: string,
): Promise<Session> {
  const caller = callerOf(identity, address);
  const { token, requester } =
    givenToken === undefined
      ? await sessions.start(caller)
      : { token: givenToken, requester: await sessions.authenticate(givenToken, caller) };

  let { audience } = requester;

  /** The session may end, or become a guest's, at any time, so each use asks again. */
  async function current(use?: Use): Promise<Requester> {
    const latest = await sessions.authenticate(token, caller, use);
    audience = latest.audience;
    return latest;
  }

  return {
    id: requester.sessionId,
    token,
    expiresAt: new Date(requester.sessionEnd).toISOString(),
    get manifest() {
      return gate.publicManifest(audience);
    },
    async submit(call) {
      refuseUnknownKeys("a call", call, ["key", "name", "arguments", "strict"]);
      const body = { ...call, key: call.key ?? randomId(), arguments: asText(call.arguments) };
      return calls.submit(await current(), body);
    },
    async confirm(key, edits = {}) {
      refuseUnknownKeys("a confirmation", edits, CONFIRMATION_KEYS);
      const body = { ...edits, arguments: asText(edits.arguments) };
      const outcome = await calls.confirm(await current(), readKey(key), body);
      if (outcome.status === "done" && gate.tool(outcome.tool)?.builtin === "verify") {
        await current();
      }
      return outcome;
    },
    decline: async (key) => calls.decline(await current(), readKey(key)),
    outcome: async (key) => calls.outcome(await current({ isPolling: true }), readKey(key)),
  };
}
