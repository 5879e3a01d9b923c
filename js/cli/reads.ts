// Runs read tools for `check`, `test` and `try`: from fixtures, or else in an endpoint with a temporary
// database. Every other tool is replaced by a stub, so no write can run or needs its secret.
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ToolError } from "../core/errors.js";
import type { Manifest, ResolvedTool, Tool } from "../core/manifest.js";
import type { Arguments, Outcome, Verdict } from "../core/types.js";
import type { Handler, Identity } from "../server/config/options.js";
import { internalsOf } from "../server/internals.js";
import { callerOf } from "../server/sessions/caller.js";
import type { Endpoint, Session } from "../server/types.js";
import { type Fixtures, recordIn } from "../testing/fixtures.js";
import type { Site } from "./site.js";

function refuse(): never {
  throw new ToolError("This tool does not run in a trial.");
}

/** Which reads may be asked for: only those that rules look up, or a model's too. */
type Scope = "lookups" | "all";

export class Reads {
  readonly site: Site;
  readonly #fixtures: Map<string, Fixtures[string]>;
  readonly #scope: Scope;
  #folder: string | undefined;
  #endpoint: Promise<Endpoint> | undefined;

  constructor(site: Site, fixtures: Fixtures, scope: Scope) {
    this.site = site;
    this.#fixtures = new Map(Object.entries(fixtures));
    this.#scope = scope;
  }

  /** Gives `use` these reads, with `own` in place of the fixtures of the tools that it lists. */
  async using<Result>(own: Fixtures | undefined, use: (reads: Reads) => Promise<Result>) {
    if (!own) {
      return use(this);
    }
    const fixtures = { ...Object.fromEntries(this.#fixtures), ...own };
    const reads = new Reads(this.site, fixtures, this.#scope);
    return use(reads).finally(() => reads.close());
  }

  /** The record, or null if there is none. It throws if the record cannot be had. */
  async lookUp(identity: Identity, name: string, args: Arguments): Promise<unknown> {
    const listed = this.#fixtures.get(name);
    if (listed) {
      return recordIn(listed, args);
    }
    const tool = this.site.gate.tool(name) as ResolvedTool;
    if (!this.#canRun(tool)) {
      const or = tool.run === "page" ? "" : ", or its handler with --handlers";
      throw new Error(`Give its records with --records${or}.`);
    }
    const { sessions, calls } = internalsOf(await this.#opened()).carrier;
    const { requester } = await sessions.start(callerOf(identity, undefined));
    return calls.record(requester, name, args);
  }

  /** Runs one conversation's calls. It answers undefined for a call that it leaves unrun. */
  runnerFor(caller: Identity): (verdict: Verdict) => Promise<Outcome | undefined> {
    let session: Promise<Session> | undefined;
    return async ({ decision, tool: name, arguments: text }) => {
      const tool = this.site.gate.tool(name);
      if (decision !== "allow" || !tool || !this.#canRun(tool)) {
        return undefined;
      }
      session ??= this.#opened().then((endpoint) => endpoint.openSession(caller));
      return (await session).submit({ name, arguments: text });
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
    const { gate, options } = this.site;
    const hasCode =
      Object.hasOwn(options.handlers ?? {}, name) ||
      options.tools.some((tool) => tool.name === name && tool.execute);
    const isWanted =
      this.#scope === "all" ||
      gate.manifest.tools.some((tool) => gate.reads(tool.name).lookups.includes(name));
    const hasRunner = run !== "handler" || hasCode || Boolean(builtin) || this.#fixtures.has(name);
    return effect === "read" && run !== "page" && isWanted && hasRunner;
  }

  #opened(): Promise<Endpoint> {
    this.#endpoint ??= this.#open();
    return this.#endpoint;
  }

  async #open(): Promise<Endpoint> {
    const { gate, options } = this.site;
    const { tools: inCode, secrets, documents, limits, onError } = options;
    const manifest: Manifest = options.manifest;
    const handlers: Record<string, Handler> = { ...options.handlers };
    const declared = [...manifest.tools, ...inCode].map((tool, index) => {
      const resolved = gate.manifest.tools[index] as ResolvedTool;
      const { name, run } = resolved;
      const canRun = this.#canRun(resolved);
      const listed = canRun && this.#fixtures.get(name);
      if (run === "page" || (canRun && !listed)) {
        return tool;
      }
      const execute: Handler = listed ? (args) => recordIn(listed, args) : refuse;
      delete handlers[name];
      if (index >= manifest.tools.length) {
        return { ...tool, run: undefined, execute };
      }
      handlers[name] = execute;
      return { ...tool, run: undefined };
    });

    this.#folder = await mkdtemp(join(tmpdir(), "callgate-trial-"));
    // Imported here, so that a command which runs no read starts quickly.
    const { openEndpoint } = await import("../server/endpoint.js");
    return openEndpoint({
      secrets,
      documents,
      handlers,
      manifest: { ...manifest, tools: declared.slice(0, manifest.tools.length) as Tool[] },
      tools: declared.slice(manifest.tools.length) as typeof inCode,
      // Each look-up opens a session, so their rate is not limited. A failed one is not logged
      // either, since the verdict gives its cause.
      limits: { ...limits, sessionsPerMinute: 1e9 },
      onError: this.#scope === "lookups" ? () => {} : onError,
      database: join(this.#folder, "trial.db"),
    });
  }
}
