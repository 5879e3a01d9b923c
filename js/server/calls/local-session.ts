// A session used from this process, with the same checks as over HTTP.
import { sourceText } from "../../core/json.js";
import { refuseUnknownKeys } from "../../core/options.js";
import type { Identity } from "../config/options.js";
import type { Runtime } from "../runtime.js";
import { callerOf } from "../sessions/caller.js";
import { authenticate, startSession } from "../sessions/sessions.js";
import { randomId } from "../store/digest.js";
import type { Session } from "../types.js";
import { confirm, decline } from "./confirm.js";
import { readKey } from "./requests.js";
import { lookUp, submit } from "./submit.js";

function asText(args: string | object | undefined): string | undefined {
  return args === undefined ? undefined : sourceText(args);
}

/** Opens a session or, given its token, resumes one. */
export async function localSession(
  runtime: Runtime,
  { address, ...identity }: Identity & { address?: string },
  givenToken?: string,
): Promise<Session> {
  const caller = callerOf(identity, address);
  const { token, requester } =
    givenToken === undefined
      ? await startSession(runtime, caller)
      : { token: givenToken, requester: await authenticate(runtime, givenToken, caller) };

  // The session may end at any time, so each use asks again.
  const current = () => authenticate(runtime, token, caller);
  return {
    id: requester.sessionId,
    token,
    expiresAt: new Date(requester.sessionEnd).toISOString(),
    get manifest() {
      return runtime.gate.publicManifest(caller.audience);
    },
    async submit(call) {
      refuseUnknownKeys("a call", call, ["key", "name", "arguments", "strict"]);
      const body = { ...call, key: call.key ?? randomId(), arguments: asText(call.arguments) };
      return submit(runtime, await current(), body);
    },
    async confirm(key, edits = {}) {
      refuseUnknownKeys("a confirmation", edits, ["arguments"]);
      const body = { arguments: asText(edits.arguments) };
      return confirm(runtime, await current(), readKey(key), body);
    },
    decline: async (key) => decline(runtime, await current(), readKey(key)),
    outcome: async (key) => lookUp(runtime, await current(), readKey(key)),
  };
}
