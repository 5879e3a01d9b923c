// Offers a client's tools to agents in the browser, through WebMCP. Every call goes through
// `client.run`, so it meets the same checks, card and journal as one from the chat's own model.
import type { Client } from "../client/types.js";
import { stringifyJson } from "../core/json.js";
import { refuseUnknownKeys } from "../core/options.js";
import type { Outcome } from "../core/types.js";

interface PageTool {
  name: string;
  description: string;
  inputSchema: object;
  annotations: { readOnlyHint: boolean; consequentialHint: boolean; untrustedContentHint: boolean };
  execute(input: object, options?: { signal?: AbortSignal }): Promise<string>;
}

interface ModelContext {
  registerTool(tool: PageTool, options: { signal: AbortSignal }): Promise<void>;
}

export interface WebMcpOptions {
  /** Takes the tools away again. */
  signal?: AbortSignal | undefined;
}

/**
 * Registers the visitor's tools with `document.modelContext`, and keeps them in step with the
 * manifest. Returns false, having done nothing, in a browser that has none.
 */
export async function registerWebMcp(
  client: Client,
  options: WebMcpOptions = {},
): Promise<boolean> {
  refuseUnknownKeys("the options of registerWebMcp", options, ["signal"]);
  const context = (globalThis.document as { modelContext?: ModelContext } | undefined)
    ?.modelContext;
  if (!context) {
    return false;
  }

  let registration = new AbortController();
  let registered = "";
  const refresh = async () => {
    const tools = await pageTools(client);
    const description = JSON.stringify(tools);
    if (description === registered || options.signal?.aborted) {
      return;
    }
    registered = description;
    registration.abort();
    registration = new AbortController();
    await Promise.all(tools.map((tool) => register(context, tool, registration.signal)));
  };

  const unsubscribe = client.subscribe((event) => {
    if (event.type === "changed") {
      refresh().catch(reportError);
    }
  });
  options.signal?.addEventListener("abort", () => {
    unsubscribe();
    registration.abort();
  });
  await refresh();
  return true;
}

async function register(context: ModelContext, tool: PageTool, signal: AbortSignal): Promise<void> {
  try {
    await context.registerTool(tool, { signal });
  } catch (error) {
    // The page may have a tool of that name already, which is no reason to withhold the others.
    if (!signal.aborted) {
      console.warn(`callgate: "${tool.name}" is not offered through WebMCP (${error}).`);
    }
  }
}

async function pageTools(client: Client): Promise<PageTool[]> {
  const [manifest, declarations] = await Promise.all([client.manifest(), client.tools()]);
  return declarations.map(({ name, description, inputSchema }) => {
    const readOnlyHint = manifest.tools.find((tool) => tool.name === name)?.effect === "read";
    return {
      name,
      description,
      // The browser cannot serialise a bigint. The exact bound is still the one enforced.
      inputSchema: JSON.parse(stringifyJson(inputSchema)),
      annotations: { readOnlyHint, consequentialHint: !readOnlyHint, untrustedContentHint: true },
      execute: async (input, { signal } = {}) =>
        answerFor(await client.run({ name, arguments: input }, { signal })),
    };
  });
}

/** Like any model, an agent is told neither the page's `display` nor what the visitor typed. */
function answerFor({ status, result, problems }: Outcome): string {
  const isUnsettled = ["running", "needs_confirmation", "unknown"].includes(status);
  const note = isUnsettled ? "The outcome is not known yet. Do not repeat this call." : undefined;
  return stringifyJson({ status, result, problems, note });
}
