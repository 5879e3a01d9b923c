// Runs a trial's reads, in an endpoint with a database of its own. Every other tool is cut off from
// what it would do, so no write can run, and none needs its secret or its handler.
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ToolError } from "../../core/errors.js";
import type { Gate } from "../../core/gate.js";
import type { Manifest, ResolvedTool } from "../../core/manifest.js";
import type { Outcome, Verdict } from "../../core/types.js";
import type { EndpointOptions, Handler, Identity } from "../../server/config/options.js";
import { createEndpoint } from "../../server/endpoint.js";
import type { Endpoint, Session } from "../../server/types.js";

function refuse(): never {
  throw new ToolError("This tool does not run in a trial.");
}

export class Reads {
  readonly #gate: Gate;
  readonly #options: EndpointOptions;
  #folder: string | undefined;
  #endpoint: Promise<Endpoint> | undefined;

  constructor(gate: Gate, options: EndpointOptions) {
    this.#gate = gate;
    this.#options = options;
  }

  /** Runs one conversation's calls. It answers undefined for a call that it leaves unrun. */
  runnerFor(caller: Identity): (verdict: Verdict) => Promise<Outcome | undefined> {
    let session: Session | undefined;
    return async ({ decision, tool: name, arguments: text }) => {
      const tool = this.#gate.tool(name);
      if (decision !== "allow" || !tool || !this.#canRun(tool)) {
        return undefined;
      }
      this.#endpoint ??= this.#open();
      session ??= await (await this.#endpoint).openSession(caller);
      return session.submit({ name, arguments: text });
    };
  }

  async close(): Promise<void> {
    // A failure to open has been thrown to whoever ran the first read.
    const endpoint = await this.#endpoint?.catch(() => undefined);
    await endpoint?.close();
    if (this.#folder) {
      await rm(this.#folder, { recursive: true, force: true });
    }
  }

  #canRun({ name, effect, run, builtin }: ResolvedTool): boolean {
    const { handlers = {}, tools = [] } = this.#options;
    const hasHandler = Object.hasOwn(handlers, name) || tools.some((tool) => tool.name === name);
    return (
      effect === "read" && (run === "handler" ? hasHandler || Boolean(builtin) : run !== "page")
    );
  }

  async #open(): Promise<Endpoint> {
    const options = this.#options;
    const written = options.manifest as Manifest;
    const handlers: Record<string, Handler> = {};
    const declared = written.tools.map((tool, index) => {
      const resolved = this.#gate.manifest.tools[index] as ResolvedTool;
      const { name, run, builtin } = resolved;
      const canRun = this.#canRun(resolved);
      if (!builtin && (run === "handler" || (!canRun && run !== "page"))) {
        handlers[name] = (canRun && options.handlers?.[name]) || refuse;
      }
      return canRun || run === "page" ? tool : { ...tool, run: undefined };
    });

    this.#folder = await mkdtemp(join(tmpdir(), "callgate-trial-"));
    return createEndpoint({
      ...options,
      manifest: { ...written, tools: declared },
      handlers,
      tools: options.tools?.map((tool) =>
        tool.effect === "read" ? tool : { ...tool, execute: refuse },
      ),
      model: undefined,
      database: join(this.#folder, "trial.db"),
    });
  }
}
