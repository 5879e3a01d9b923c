// Which plugins an endpoint has. Each is imported only by a site that uses it.
import type { Gate } from "../../core/gate.js";
import { stringifyJson } from "../../core/json.js";
import type { ResolvedTool } from "../../core/manifest.js";
import type { Runner, ServerTool } from "../calls/runner.js";
import type { EndpointOptions } from "../config/options.js";
import { secretReader } from "../config/secrets.js";
import type { CarrierParts } from "../internals.js";
import type { Services } from "../services.js";
import { digestOf } from "../store/digest.js";
import type { StaffConversations } from "../types.js";
import type { Plugin } from "./plugin.js";

function reachesStaff({ builtin, confirm, rules }: ResolvedTool): boolean {
  const escalates = rules.some(({ otherwise }) => otherwise === "staff");
  return builtin === "handover" || confirm === "staff" || escalates;
}

export function keepsConversations({ transcripts }: EndpointOptions, gate: Gate): boolean {
  return transcripts === true || gate.manifest.tools.some(reachesStaff);
}

/** The conversation methods of `endpoint.staff`. Their code is loaded at the first call. */
export function staffConversations(services: Services): StaffConversations {
  const desk = async () => new (await import("./conversations/desk.js")).ConversationDesk(services);
  return {
    conversation: async (...given) => (await desk()).conversation(...given),
    reply: async (...given) => (await desk()).reply(...given),
    handBack: async (...given) => (await desk()).handBack(...given),
  };
}

/** The plugins that run tools, in the order in which they build on each other. */
export async function loadExecutors(
  options: EndpointOptions,
  services: Services,
): Promise<Plugin[]> {
  const { tools } = services.gate.manifest;
  const secret = secretReader(options.secrets);
  const runsBy = (kind: string) => tools.some(({ run }) => typeof run === "object" && kind in run);
  const plugins: Plugin[] = [];

  if (tools.some((tool) => tool.builtin)) {
    const { builtinsPlugin } = await import("./builtins/plugin.js");
    plugins.push(builtinsPlugin(services, options.model !== undefined));
  }
  if (tools.some(reachesStaff)) {
    const { handoverPlugin } = await import("./conversations/handover.js");
    plugins.push(handoverPlugin(services));
  }
  // A handler of the owner's may take the search's place, and then no folder is needed.
  const hasHandler = (name: string) =>
    options.handlers?.[name] ??
    options.tools?.some((tool) => (tool.name ?? tool.builtin) === name && tool.execute);
  if (tools.some(({ builtin, name }) => builtin === "documents" && !hasHandler(name))) {
    const { documentsPlugin } = await import("./documents/plugin.js");
    plugins.push(await documentsPlugin(options.documents, services));
  }
  if (runsBy("http")) {
    const { httpPlugin } = await import("./actions/http.js");
    plugins.push(httpPlugin({ ...services, secret }));
  }
  if (runsBy("webhook") || options.notify?.email || options.notify?.webhook) {
    const { outboxPlugin } = await import("./actions/plugin.js");
    plugins.push(await outboxPlugin(options.notify, secret, services));
  }
  if (options.handlers || options.tools) {
    const { handlerPlugin } = await import("./handlers/handlers.js");
    plugins.push(handlerPlugin(options, services.gate));
  }
  if (tools.some(({ builtin }) => builtin === "verify")) {
    const { verifyPlugin } = await import("./verify/plugin.js");
    plugins.push(await verifyPlugin(options, services));
  }
  return plugins;
}

/** The plugins that add routes. */
export async function loadProtocols(
  options: EndpointOptions,
  parts: CarrierParts,
  executors: Plugin[],
): Promise<Plugin[]> {
  const { model, mcp, waitUntil, transcripts = false } = options;
  const plugins: Plugin[] = [];
  if (keepsConversations(options, parts.gate)) {
    const { conversationsPlugin } = await import("./conversations/plugin.js");
    plugins.push(conversationsPlugin(transcripts, parts));
  }
  if (model) {
    const { relayPlugin } = await import("./relay/relay.js");
    const recall = executors.find((plugin) => plugin.recall)?.recall;
    const peers = () => [...executors, ...plugins];
    const hasUsers =
      Boolean(options.identify ?? options.identitySecret) ||
      parts.gate.manifest.tools.some(({ builtin }) => builtin === "verify");
    plugins.push(relayPlugin(model, { ...parts, hasUsers, recall, peers, waitUntil }));
  }
  if (mcp) {
    const { mcpPlugin } = await import("./mcp/route.js");
    plugins.push(await mcpPlugin(options, parts));
  }
  return plugins;
}

function serverTool(tool: ResolvedTool, plugins: Plugin[]): ServerTool {
  let runner: Runner | undefined;
  for (const plugin of plugins) {
    runner = plugin.runner?.(tool, runner) ?? runner;
  }
  if (!runner) {
    throw new TypeError(
      `The tool "${tool.name}" has no handler. Add \`handlers.${tool.name}\`, or give it a \`run\`.`,
    );
  }
  return { tool, runner, definition: digestOf(stringifyJson(tool)) };
}

/** Throws if a tool that runs on the server has nothing to run it. */
export function serverTools(gate: Gate, plugins: Plugin[]): Map<string, ServerTool> {
  const tools = gate.manifest.tools.filter((tool) => tool.run !== "page");
  return new Map(tools.map((tool) => [tool.name, serverTool(tool, plugins)]));
}
