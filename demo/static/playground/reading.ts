// Reads the playground's two documents: a manifest or another system's tools, and the fixtures.
import {
  compileSchema,
  createGate,
  type Gate,
  ManifestError,
  type Problem,
  parseJson,
} from "callgate";
import { type Conversion, convertToolList } from "callgate/convert";
import { type Place, PlacedText } from "../../../js/server/config/files/places.js";
import { CASE, type Case } from "../../../js/testing/case.js";

/** A problem, with its place if it is in the text as it was written. */
export type Note = Problem & Partial<Place>;

/** Keys that a tool has only at OpenAI, Anthropic or an MCP server. */
const FOREIGN_KEY = /^(type|function|parameters|input_schema|annotations|execution|icons|_meta)$/;

/** Keys of a manifest's tool that converting it would drop. */
const POLICY_KEY = /^(builtin|effect|audiences|confirm|choices|preview|view|limit|askVisitor|run)$/;

function sourceOf(text: string): PlacedText {
  try {
    JSON.parse(text);
    return new PlacedText("pasted.json", text);
  } catch {
    return new PlacedText("pasted.yaml", text);
  }
}

/** A manifest with a mistake in it must be refused, and not converted to one that asks for less. */
function isForeign(value: unknown): boolean {
  const { tools, result, nextCursor } = Object(value);
  const list = [tools ?? result?.tools ?? value].flat();
  const keys = list.flatMap((tool) => Object.keys(Object(tool)));
  const isMarked = result || nextCursor || keys.some((key) => FOREIGN_KEY.test(key));
  const hasPolicy = keys.some((key) => POLICY_KEY.test(key));
  return isMarked && !hasPolicy && !(tools && Object(value).let);
}

/** What stands around a list of tools or one tool alone, to make it a manifest, and its pointer. */
function wrapping(value: unknown): [before: string, after: string, pointer: string] {
  if (Array.isArray(value)) {
    return ['{"tools":', "}", "/tools"];
  }
  const { tools, name, builtin } = Object(value);
  return !tools && (name || builtin) ? ['{"tools":[', "]}", "/tools/0"] : ["", "", ""];
}

export interface Loaded {
  /** Absent if the manifest is refused, since a verdict of an earlier one would mislead. */
  gate?: Gate;
  conversion?: Conversion | undefined;
  problems: Note[];
  /** Gives problems that point into the manifest their places in its text. */
  place<Given extends Problem>(problems: Given[]): (Given & Note)[];
}

export async function loadManifest(text: string): Promise<Loaded> {
  const source = sourceOf(text);
  const loaded: Loaded = { problems: source.problems, place: (problems) => problems };
  if (source.problems.length > 0) {
    return loaded;
  }
  try {
    const value = parseJson(source.json);
    loaded.conversion = isForeign(value) ? convertToolList(value, "the pasted list") : undefined;
    if (loaded.conversion) {
      return { ...loaded, gate: await createGate({ tools: loaded.conversion.tools }) };
    }
    const [before, after, pointer] = wrapping(value);
    loaded.place = (problems) =>
      source.place(problems.map((each) => ({ ...each, path: each.path.slice(pointer.length) })));
    return { ...loaded, gate: await createGate(before + source.json + after) };
  } catch (error) {
    const unreadable = { code: "unreadable", path: "", message: (error as Error).message };
    const problems = error instanceof ManifestError ? loaded.place(error.problems) : [unreadable];
    return { ...loaded, problems };
  }
}

const KEYS = ["user", "now", "calls", "records", "history", "once", "after", "repeatable"] as const;

/** What stands in for a site's own data. `result` is what a write gives, for its view. */
export type Fixtures = Pick<Case, (typeof KEYS)[number]> & { result?: unknown };

const fixturesSchema = await compileSchema({
  type: ["object", "null"],
  properties: {
    ...Object.fromEntries(KEYS.map((key) => [key, CASE.properties[key]])),
    result: true,
  },
  additionalProperties: false,
});

/** Without `given`, `problems` says why. */
export function readFixtures(text: string): { given?: Fixtures; problems: Note[] } {
  const source = sourceOf(text);
  const problems =
    source.problems.length > 0
      ? source.problems
      : source.place(fixturesSchema.validate(source.json).problems);
  return problems.length > 0 ? { problems } : { given: parseJson(source.json) ?? {}, problems };
}
