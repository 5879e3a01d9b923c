// The receivers in the option `notify`, and the tools whose calls each is told of.
import type { Gate } from "../../../../core/gate.js";
import type { ResolvedTool } from "../../../../core/manifest.js";
import { refuseUnknownKeys } from "../../../../core/options.js";
import { expectOption, isObject } from "../../../config/check.js";
import type { NotifyOptions } from "../../../config/notify.js";
import type { Receiver } from "../courier.js";
import { ACTION_LIMITS } from "../limits.js";
import { createGuard } from "../outbound/guard.js";
import { webhookReceiver } from "../webhook.js";
import type { Compose } from "./notice.js";
import { templateOf } from "./template.js";

interface Listener {
  /** Its place in the options, which is also its name in the outbox. */
  name: string;
  receiver: Receiver;
  tools: string[];
}

const USUAL_BUILTINS = ["contact", "sales_request", "handover"];

const KEYS = { email: ["smtp", "to", "from", "tools"], webhook: ["url", "body", "tools"] };

/** One receiver or several, each with its place in the options. */
function entriesOf<Entry extends object>(
  kind: keyof typeof KEYS,
  given: Entry | readonly Entry[] = [],
): [string, Entry][] {
  return ([given].flat() as Entry[]).map((entry, index) => {
    // The first keeps its name when a second is added, and so its undelivered notices.
    const place = `notify.${kind}${index > 0 ? `[${index}]` : ""}`;
    expectOption(isObject(entry), place, "an object");
    refuseUnknownKeys(`\`${place}\``, entry, KEYS[kind]);
    return [place, entry];
  });
}

/** Any write of the owner's own may end as `unknown`, or come behind one that did. */
function mayWaitForStaff({ confirm, rules, effect, run, builtin }: ResolvedTool): boolean {
  const isOwnWrite = effect !== "read" && run !== "page" && !builtin;
  return isOwnWrite || confirm === "staff" || rules.some(({ otherwise }) => otherwise === "staff");
}

/** Whether a tool is a built-in that keeps its call in the database. */
export function isStored({ builtin }: ResolvedTool): boolean {
  return builtin !== undefined && builtin !== "documents" && builtin !== "verify";
}

function followedTools(gate: Gate, given: readonly string[] | undefined, place: string): string[] {
  const namesOf = (holds: (tool: ResolvedTool) => boolean) =>
    gate.manifest.tools
      .filter((tool) => mayWaitForStaff(tool) || holds(tool))
      .map(({ name }) => name);
  const tools = given ?? namesOf(({ builtin = "" }) => USUAL_BUILTINS.includes(builtin));
  const possible = namesOf(isStored);
  expectOption(
    Array.isArray(tools) && tools.every((name) => possible.includes(name)),
    `${place}.tools`,
    `a list of built-ins and tools that can wait for staff (${possible.join(", ")})`,
  );
  return [...tools];
}

export async function listenersOf(
  notify: NotifyOptions,
  gate: Gate,
  compose: Compose,
): Promise<Listener[]> {
  const listeners: Listener[] = [];
  for (const [name, options] of entriesOf("email", notify.email)) {
    const [{ createMailer }, { mailReceiver }] = await Promise.all([
      import("../../smtp.js"),
      import("./mail.js"),
    ]);
    const tools = followedTools(gate, options.tools, name);
    const mailer = createMailer(options, name);
    // A mail server with no recipient may be there for guests' codes alone.
    const isForCodes = gate.manifest.tools.some(({ builtin }) => builtin === "verify");
    expectOption(mailer.team.length > 0 || isForCodes, `${name}.to`, "the team's email address");
    if (mailer.team.length > 0) {
      listeners.push({ name, tools, receiver: mailReceiver(mailer, compose) });
    }
  }
  for (const [name, options] of entriesOf("webhook", notify.webhook)) {
    const { url, body = { text: "{notice}" } } = options;
    const isUrl = /^https?:\/\//.test(url) && URL.canParse(url);
    expectOption(isUrl, `${name}.url`, "an http or https URL");
    expectOption(isObject(body), `${name}.body`, "a JSON object");
    const tools = followedTools(gate, options.tools, name);
    const schemas = tools.map((tool) => gate.outline(tool));
    const receiver = webhookReceiver({
      url,
      // The owner's options give this address, and not the manifest, so it may be a private one.
      guard: createGuard({ origins: [], privateOrigins: [url] }),
      keys: [],
      timeoutMs: ACTION_LIMITS.noticeMs,
      bodyOf: templateOf(body, `\`${name}.body\``, schemas, compose),
    });
    listeners.push({ name, tools, receiver });
  }
  return listeners;
}
