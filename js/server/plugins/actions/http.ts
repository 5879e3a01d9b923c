// The `http` executor. The core fills the template and says what the response means. This adds the
// secrets, sends the request once, and blanks the secrets in what comes back.
import { CALL_MEDIA_TYPE } from "../../../core/envelope.js";
import { ToolError } from "../../../core/errors.js";
import { parseJson, stringifyJson } from "../../../core/json.js";
import { NothingDone } from "../../../core/life.js";
import type { HttpTemplate, ResolvedTool, SecretHeader } from "../../../core/manifest.js";
import type { HttpResponse } from "../../../core/response.js";
import type { HttpRequest } from "../../../core/types.js";
import type { Execution, Runner } from "../../calls/runner.js";
import type { Secret } from "../../config/secrets.js";
import type { Services } from "../../services.js";
import type { Plugin } from "../plugin.js";
import { ACTION_LIMITS } from "./limits.js";
import { OutboundError } from "./outbound/error.js";
import { createGuard, type Guard } from "./outbound/guard.js";
import { type OutboundResponse, send } from "./outbound/send.js";
import { adapterReply, PHP_TOOL_HEADER } from "./php.js";
import { createRedactor, type Redactor } from "./redact.js";

type Needs = Services & { secret: Secret };

/** The escapes of JSON behind which the redactor would miss a secret until the text is parsed. */
const HIDING_ESCAPE = /\\(\\|u00[0-7])/;

/** A secret as its header holds it, less any prefix. A file or a shell often adds a line end. */
function credentialOf(secret: Secret, { secret: name, basic }: SecretHeader): string {
  const value = secret(name).trim();
  if (basic !== undefined) {
    return `Basic ${Buffer.from(`${basic}:${value}`).toString("base64")}`;
  }
  if (!/^[ -~]+$/.test(value)) {
    throw new TypeError(
      `The secret ${name} goes in a header, so it must be one line of printable ASCII.`,
    );
  }
  return value;
}

/** By the name of the header, in lower case. */
function readCredentials(secret: Secret, { headers = {} }: HttpTemplate): Map<string, string> {
  return new Map(
    Object.entries(headers).flatMap(([name, header]) =>
      typeof header === "object" ? [[name.toLowerCase(), credentialOf(secret, header)]] : [],
    ),
  );
}

function headersOf(request: HttpRequest, credentials: Map<string, string>): Record<string, string> {
  const declared = Object.entries(request.headers).map(([name, header]) => [
    name,
    typeof header === "string" ? header : (header.prefix ?? "") + credentials.get(name),
  ]);
  return { accept: "application/json", ...Object.fromEntries(declared) };
}

/** JSON is blanked value by value, so that no escape hides a secret and the JSON stays valid. */
function withoutSecrets(text: string, redactor: Redactor): string {
  if (!HIDING_ESCAPE.test(text) && redactor.text(text) === text) {
    return text;
  }
  try {
    return stringifyJson(redactor.value(parseJson(text)));
  } catch {
    return redactor.text(text);
  }
}

/** A charset that does not exist, such as MySQL's "utf8mb4", is read as UTF-8, as by a browser. */
function decoderFor(contentType = "") {
  try {
    return new TextDecoder(/;\s*charset="?([\w-]+)/i.exec(contentType)?.[1]);
  } catch {
    return new TextDecoder();
  }
}

function decode({ status, headers, body }: OutboundResponse, redactor: Redactor): HttpResponse {
  return {
    status,
    headers: Object.fromEntries(
      Object.entries(headers).map(([name, value]) => [name, redactor.text(String(value))]),
    ),
    body: withoutSecrets(decoderFor(headers["content-type"]).decode(body), redactor),
  };
}

function bodyOf({ headers, body }: HttpRequest, call: Execution): string | undefined {
  if (body === undefined || headers["content-type"] !== CALL_MEDIA_TYPE) {
    return body;
  }
  const { callId, audience, user = null } = call;
  // The arguments are joined as text, so that each number stays as it was checked.
  return `${stringifyJson({ callId, audience, user }).slice(0, -1)},"arguments":${body}}`;
}

function httpRunner(
  { gate, secret, report }: Needs,
  guard: Guard,
  tool: ResolvedTool,
  template: HttpTemplate,
): Runner {
  const credentials = readCredentials(secret, template);
  const redactor = createRedactor(credentials.values());

  /** Only a request that never left is known to have done nothing. */
  function explain(error: unknown, callId: string): unknown {
    if (!(error instanceof OutboundError) || error.sent) {
      return error;
    }
    report(error, { during: "tool", tool: tool.name, callId });
    return new ToolError("The service could not be reached. Nothing was done.", { cause: error });
  }

  /** The untrimmed result, or throws the error that ends the call. */
  function resultOf(response: HttpResponse, call: Execution): unknown {
    const { status, value, refusal, fault } = gate.httpResponse(tool.name, response, call);
    if (status !== "done" && refusal === undefined) {
      throw status === "failed" ? new NothingDone(fault) : new Error(fault);
    }
    const cause = fault === undefined ? undefined : new Error(fault);
    if (cause) {
      const masked = gate.conceal(tool.name, cause.message, call.arguments);
      report(cause, { during: "tool", tool: tool.name, callId: call.callId, masked });
    }
    if (refusal !== undefined) {
      throw new ToolError(refusal, { cause });
    }
    return value;
  }

  return {
    async execute(call, signal) {
      const { arguments: text, user, values } = call;
      const { request, problems } = gate.httpRequest(tool.name, text, user, values);
      if (!request) {
        throw new ToolError(problems.map((problem) => problem.message).join(" "));
      }
      const headers = {
        ...(tool.effect !== "read" && { "idempotency-key": call.callId }),
        ...headersOf(request, credentials),
      };
      const maxBytes = ACTION_LIMITS.responseBytes;
      const sent = { ...request, headers, body: bodyOf(request, call), signal, maxBytes };
      const response = await send(guard, sent).catch((error) =>
        Promise.reject(explain(error, call.callId)),
      );
      const warn = (error: Error) =>
        report(error, { during: "tool", tool: tool.name, callId: call.callId });
      const reply = PHP_TOOL_HEADER in headers ? adapterReply(response, warn) : response;
      return resultOf(decode(reply, redactor), call);
    },
  };
}

export function httpPlugin(needs: Needs): Plugin {
  const guard = createGuard(needs.gate.manifest.egress);
  return {
    runner(tool) {
      const { run } = tool;
      return typeof run === "object" && "http" in run
        ? httpRunner(needs, guard, tool, run.http)
        : undefined;
    },
  };
}
