// The JSON and YAML files that commands read.
import type { Gate } from "../core/gate.js";
import { parseJson } from "../core/json.js";
import type { JsonSchema } from "../core/manifest.js";
import { compileSchema } from "../core/schema.js";
import { listPlaced, Source } from "../server/config/files/source.js";
import { FIXTURES, type Fixtures } from "../testing/fixtures.js";

/** As large and as deep as a manifest may be. */
export const MAX_FILE_BYTES = 8 << 20;
const LIMITS = { argumentBytes: MAX_FILE_BYTES, depth: 256, problems: 100 };

/** The value of a JSON or YAML file that fits `shape`. `what` is what the file should hold. */
export async function readData<Value>(
  file: string,
  what: string,
  shape: JsonSchema,
): Promise<{ value: Value; source: Source }> {
  const source = await Source.read(file);
  return { value: (await dataOf(source, what, shape)) as Value, source };
}

export async function dataOf(source: Source, what: string, shape: JsonSchema): Promise<unknown> {
  const schema = await compileSchema(shape, { limits: LIMITS });
  const problems =
    source.problems.length > 0
      ? source.problems
      : source.place(schema.validate(source.json).problems);
  schema.dispose();
  if (problems.length > 0) {
    throw new Error(`Expected ${what} in ${source.file}:${listPlaced(problems)}`);
  }
  return parseJson(source.json);
}

/** A misspelt name would give no record or no history, and a refusal that proves nothing. */
export function expectTools(gate: Gate, names: string[], place: string): void {
  const unknown = names.find((name) => !gate.tool(name));
  if (unknown !== undefined) {
    throw new Error(`${place}: The manifest has no tool named "${unknown}".`);
  }
}

export async function readFixtures(gate: Gate, file: string | undefined): Promise<Fixtures> {
  if (file === undefined) {
    return {};
  }
  const what = "lists of { arguments, result } by tool";
  const { value } = await readData<Fixtures>(file, what, FIXTURES);
  expectTools(gate, Object.keys(value), file);
  return value;
}
