// Runs the tools that are the owner's own functions.

import { ToolError } from "../../../core/errors.js";
import type { Gate } from "../../../core/gate.js";
import { pointerTo } from "../../../core/pointer.js";
import type { Problem } from "../../../core/types.js";
import type { Runner } from "../../calls/runner.js";
import { expectOption } from "../../config/check.js";
import { standardOf } from "../../config/code-tools.js";
import { FIXED } from "../../config/limits.js";
import type { EndpointOptions, Handler, StandardSchema } from "../../config/options.js";
import { prefixOf } from "../../journal/text.js";
import type { Plugin } from "../plugin.js";

type Options = Pick<EndpointOptions, "handlers" | "tools">;

type ActingRunner = Extract<Runner, { execute: unknown }>;
type StoringRunner = Extract<Runner, { transact: unknown }>;

type Validate = NonNullable<StandardSchema["~standard"]["validate"]>;

function pointerOf(path: readonly (PropertyKey | { key: PropertyKey })[] = []): string {
  return path
    .map((step) => String(typeof step === "object" ? step.key : step))
    .reduce(pointerTo, "");
}

interface ZodSchema {
  safeParseAsync(value: unknown): Promise<{ data?: unknown; error?: { issues: [] } }>;
}

function validatorOf(schema: unknown): Validate | undefined {
  const standard = standardOf(schema);
  if (!standard || !("safeParseAsync" in Object(schema))) {
    return standard?.validate?.bind(standard);
  }
  // zod's standard `validate` first tries synchronously, and abandons the promise of an async
  // refinement. If that rejects, nothing hears it and Node exits.
  return async (value) => {
    const { data, error } = await (schema as ZodSchema).safeParseAsync(value);
    return error ? { issues: error.issues } : { value: data };
  };
}

/** What a schema object finds wrong with arguments that fit its JSON Schema. Plain JSON finds nothing. */
export async function refinements(schema: unknown, args: unknown): Promise<Problem[]> {
  const { issues } = (await validatorOf(schema)?.(args)) ?? {};
  // An empty list of issues is still a failure.
  return (issues?.length === 0 ? [{ message: "Invalid arguments." }] : (issues ?? [])).map(
    (issue) => ({
      code: "refinement",
      path: pointerOf("path" in issue ? issue.path : []),
      message: prefixOf(issue.message, FIXED.messageBytes),
    }),
  );
}

function handlerRunner(handler: Handler, schema?: unknown): ActingRunner {
  const validate = validatorOf(schema);
  return {
    validate: validate && (({ args }) => refinements(schema, args)),

    async execute({ args, callId, user, audience, values }, signal) {
      // The handler is typed with the schema's output: defaults filled in, transforms applied.
      const parsed = validate ? await validate(args) : { value: args, issues: undefined };
      if (parsed.issues) {
        throw new ToolError(parsed.issues[0]?.message ?? "Invalid arguments.");
      }
      const context = { signal, callId, user, audience, values };
      return handler(parsed.value, context);
    },
  };
}

/** The built-in's row is committed first, so it is kept whatever becomes of the handler. */
function afterStoring(builtin: StoringRunner, handler: ActingRunner): Runner {
  const results = new WeakMap<object, unknown>();
  return {
    validate: handler.validate,
    prepare: async (call, transaction) =>
      results.set(call, await builtin.transact(call, transaction)),
    execute: async (call, signal) => (await handler.execute(call, signal)) ?? results.get(call),
  };
}

function collectRunners(gate: Gate, options: Options): Map<string, ActingRunner> {
  const runners = new Map<string, ActingRunner>();

  function add(name: string, handler: Handler, place: string, schema?: unknown): void {
    expectOption(typeof handler === "function", place, "a function");
    const tool = gate.tool(name);
    if (tool?.run !== "handler" && !tool?.builtin) {
      const reason = 'has a `run` other than "handler"';
      throw new TypeError(`\`${place}\` would never be called: "${name}" ${reason}.`);
    }
    if (runners.has(name)) {
      throw new TypeError(`"${name}" has both an \`execute\` and a handler.`);
    }
    runners.set(name, handlerRunner(handler, schema));
  }

  for (const [name, handler] of Object.entries(options.handlers ?? {})) {
    // Taking a tool out of the manifest, or into the page, must not stop the server. A misspelt
    // name still does, since it leaves its tool with no handler.
    const tool = gate.tool(name);
    if (tool && tool.run !== "page") {
      add(name, handler, `handlers.${name}`);
    }
  }
  for (const [index, tool] of (options.tools ?? []).entries()) {
    if (tool.execute !== undefined) {
      const name = tool.builtin ? (tool.name ?? tool.builtin) : tool.name;
      add(name, tool.execute, `tools[${index}].execute`, tool.inputSchema);
    } else if (standardOf(tool.inputSchema)) {
      // Only `execute` applies a schema object's refinements. Any other way to run would skip them.
      throw new TypeError(`\`tools[${index}]\` has a schema object, so it needs an \`execute\`.`);
    }
  }
  return runners;
}

export function handlerPlugin(options: Options, gate: Gate): Plugin {
  const runners = collectRunners(gate, options);
  return {
    runner(tool, builtin) {
      const runner = runners.get(tool.name);
      return runner && builtin && "transact" in builtin ? afterStoring(builtin, runner) : runner;
    },
  };
}
