// Reads the playground's two documents: a manifest or another system's tools, and the fixtures.
import {
  type CheckContext,
  compileSchema,
  createGate,
  type Gate,
  ManifestError,
  type Problem,
  parseJson,
  stringifyJson,
} from "callgate";
import { type Conversion, convertToolList, convertYaml } from "callgate/convert";

/** Keys that a tool has only at OpenAI, Anthropic or an MCP server. */
const FOREIGN_KEY =
  /^(type|function|parameters|input_schema|outputSchema|annotations|execution|icons|_meta)$/;

/** Keys of a manifest's tool that converting it would drop. */
const POLICY_KEY =
  /^(builtin|effect|audiences|confirm|rules|let|choices|preview|limit|askVisitor|run)$/;

const byTool = (entry: object) => ({
  type: "object",
  additionalProperties: { type: "array", items: { type: "object", ...entry } },
});

const FIXTURES = {
  type: ["object", "null"],
  properties: {
    user: { type: ["object", "null"] },
    records: byTool({
      properties: { arguments: { type: "object" }, result: true },
      required: ["result"],
      additionalProperties: false,
    }),
    history: byTool({ properties: { at: { format: "date-time" } } }),
  },
  additionalProperties: false,
};

function jsonOf(text: string): string {
  try {
    JSON.parse(text);
    return text;
  } catch {
    return convertYaml(text);
  }
}

function problemsOf(error: unknown): Problem[] {
  return error instanceof ManifestError
    ? error.problems
    : [{ code: "unreadable", path: "", message: (error as Error).message }];
}

/** A manifest with a mistake in it must be refused, and not converted to one with no rules. */
function isForeign(value: unknown): boolean {
  const { tools, result, nextCursor } = Object(value);
  const list = [tools ?? result?.tools ?? value].flat();
  const keys = list.flatMap((tool) => Object.keys(Object(tool)));
  const isMarked = !tools || nextCursor || keys.some((key) => FOREIGN_KEY.test(key));
  return isMarked && !keys.some((key) => POLICY_KEY.test(key));
}

export interface Loaded {
  /** Absent if the manifest is refused, since a verdict of an earlier one would mislead. */
  gate?: Gate;
  conversion?: Conversion | undefined;
  problems: Problem[];
}

export async function loadManifest(text: string): Promise<Loaded> {
  let conversion: Conversion | undefined;
  try {
    const json = jsonOf(text);
    const value = parseJson(json);
    conversion = isForeign(value) ? convertToolList(value, "the pasted list") : undefined;
    const gate = await createGate(conversion ? { tools: conversion.tools } : json);
    return { gate, conversion, problems: [] };
  } catch (error) {
    return { conversion, problems: problemsOf(error) };
  }
}

interface Fixtures extends Pick<CheckContext, "user"> {
  records?: Record<string, { arguments?: object; result: unknown }[]>;
  history?: Record<string, object[]>;
}

const fixturesSchema = await compileSchema(FIXTURES);

/** What a check is given in place of a site's own data. Without it, `problems` says why. */
export function readFixtures(text: string): { context?: CheckContext; problems: Problem[] } {
  try {
    const json = jsonOf(text);
    const { problems } = fixturesSchema.validate(json);
    if (problems.length > 0) {
      return { problems };
    }
    const { user, records = {}, history = {} }: Fixtures = parseJson(json) ?? {};
    const lookup = (tool: string, args: Record<string, unknown>) =>
      new Map(Object.entries(records))
        .get(tool)
        ?.find((record) =>
          Object.entries(record.arguments ?? {}).every(
            ([name, value]) => stringifyJson(value) === stringifyJson(args[name]),
          ),
        )?.result;
    const earlier = (tool: string) =>
      (new Map(Object.entries(history)).get(tool) ?? []).map((call) => ({
        at: Date.now(),
        ...call,
      }));
    return { context: { user, lookup, history: earlier }, problems };
  } catch (error) {
    return { problems: problemsOf(error) };
  }
}
