// The `http` executor. The core fills the template; this adds the secrets and sends it, once.
import { CALL_MEDIA_TYPE } from "../../../core/envelope.js";
import { ToolError } from "../../../core/errors.js";
import type { Gate } from "../../../core/gate.js";
import { stringifyJson } from "../../../core/json.js";
import type { HttpTemplate, ResolvedTool } from "../../../core/manifest.js";
import type { HttpRequest } from "../../../core/types.js";
import type { Execution, Runner } from "../../calls/runner.js";
import type { Report } from "../../config/report.js";
import type { Secret } from "../../config/secrets.js";
import type { Plugin } from "../plugin.js";
import { ACTION_LIMITS } from "./limits.js";
import { OutboundError } from "./outbound/error.js";
import { createGuard, type Guard } from "./outbound/guard.js";
import { send } from "./outbound/send.js";
import { createRedactor } from "./redact.js";
import { resultOf } from "./response.js";

interface Needs {
  gate: Gate;
  secret: Secret;
  report: Report;
}

/** The values of the secrets that a template names. A file or a shell often adds a line end. */
function readSecrets(secret: Secret, template: HttpTemplate): Map<string, string> {
  const secrets = new Map<string, string>();
  for (const header of Object.values(template.headers ?? {})) {
    if (typeof header === "object") {
      const value = secret(header.secret).trim();
      if (!/^[ -~]+$/.test(value)) {
        throw new TypeError(
          `The secret ${header.secret} goes in a header, so it must be one line of printable ASCII.`,
        );
      }
      secrets.set(header.secret, value);
    }
  }
  return secrets;
}

function headersOf(request: HttpRequest, secrets: Map<string, string>): Record<string, string> {
  const declared = Object.entries(request.headers).map(([name, header]) => [
    name,
    typeof header === "string" ? header : (header.prefix ?? "") + secrets.get(header.secret),
  ]);
  return {
    accept: "application/json",
    ...(request.body !== undefined && { "content-type": "application/json" }),
    ...Object.fromEntries(declared),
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
  const secrets = readSecrets(secret, template);
  const redactor = createRedactor(secrets.values());

  /** Only a request that never left is known to have done nothing. */
  function explain(error: unknown, callId: string): unknown {
    if (!(error instanceof OutboundError) || error.sent) {
      return error;
    }
    report(error, { during: "tool", tool: tool.name, callId });
    return new ToolError("The service could not be reached. Nothing was done.", { cause: error });
  }

  return {
    async execute(call, signal) {
      const { request, problems } = gate.httpRequest(
        tool.name,
        call.arguments,
        call.user,
        call.values,
      );
      if (!request) {
        throw new ToolError(problems.map((problem) => problem.message).join(" "));
      }
      const headers = {
        ...(tool.effect !== "read" && { "idempotency-key": call.callId }),
        ...headersOf(request, secrets),
      };
      const maxBytes = ACTION_LIMITS.responseBytes;
      const sent = { ...request, headers, body: bodyOf(request, call), signal, maxBytes };
      const response = await send(guard, sent).catch((error) =>
        Promise.reject(explain(error, call.callId)),
      );
      return resultOf(response, { gate, tool, redactor, arguments: call.arguments });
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
