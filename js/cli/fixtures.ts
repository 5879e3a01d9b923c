// Reads a file of fixtures.
import type { Gate } from "../core/gate.js";
import { FIXTURES, type Fixtures } from "../testing/fixtures.js";
import { readData } from "./files.js";

/** A misspelt name would give no record or no history, and a refusal that proves nothing. */
export function expectTools(gate: Gate, byTool: object | undefined, place: string): void {
  const unknown = Object.keys(byTool ?? {}).find((name) => !gate.tool(name));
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
  expectTools(gate, value, file);
  return value;
}
