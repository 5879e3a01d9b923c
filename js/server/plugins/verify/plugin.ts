// Runs `builtin: verify`. A call starts only once its code has been proved (confirm.ts), and
// running it makes the session a guest's.
import { ToolError } from "../../../core/errors.js";
import { stringifyJson } from "../../../core/json.js";
import { executionOf, type Runner } from "../../calls/runner.js";
import type { EndpointOptions } from "../../config/options.js";
import { describeError } from "../../journal/text.js";
import type { Services } from "../../services.js";
import { signInGuest } from "../../sessions/guests.js";
import type { Plugin } from "../plugin.js";
import { Codes, challengeOf, guestKey } from "./codes.js";
import { type SendCode, type Verifier, withCodes } from "./confirm.js";
import { mailedCodes } from "./mail.js";

const SIGNED_IN = "The visitor is signed in already.";

function signingIn(codes: Codes): Runner {
  return {
    validate: ({ user }) =>
      (user?.id ?? null) === null ? [] : [{ code: "signed_in", path: "", message: SIGNED_IN }],

    async transact({ callId, sessionId, args }, { db }) {
      const proof = await challengeOf(db, sessionId);
      const guest = codes.guestAt(String(args.email));
      const isProven =
        proof?.isProven && proof.callId === callId && codes.guestAt(proof.email).id === guest.id;
      if (!isProven || !(await signInGuest(db, sessionId, guest))) {
        throw new ToolError("The address was not verified.");
      }
      return { verified: true, next: "Go on with what the visitor asked, using your new tools." };
    },
  };
}

function byHandler(handler: Extract<Runner, { execute: unknown }>): SendCode {
  return async ({ requester, callId, email }, { code, language, signal }) => {
    const call = executionOf(requester, callId, stringifyJson({ email, code }), { language });
    return handler.execute(call, signal);
  };
}

export async function verifyPlugin(options: EndpointOptions, services: Services): Promise<Plugin> {
  const { store, limits, report, mask } = services;
  const key = await store.write(({ db }) => guestKey(db));
  const codes = new Codes(key, limits);
  const verifiers = new Map<string, Verifier>();

  return {
    runner(tool, handler) {
      if (tool.builtin !== "verify") {
        return undefined;
      }
      const send = handler && "execute" in handler ? byHandler(handler) : mailedCodes(options);
      verifiers.set(tool.name, { tool, send });
      return signingIn(codes);
    },
    wrap: (calls) =>
      withCodes(calls, {
        store,
        codes,
        verifiers,
        reportUnsent(error, tool, personal) {
          const { related } = mask([""], stringifyJson(personal), { error: describeError(error) });
          report(error, { during: "tool", tool: tool.name, masked: related.error });
        },
      }),
  };
}
