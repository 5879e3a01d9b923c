// Works out a tool's view once its handler has returned, for the page and the server alike.
import type { Ending } from "./life.js";
import { inquire } from "./records.js";
import type { Known, RecordSources, Verdict } from "./types.js";

/**
 * The same ending with its view, and the faults that kept lines out of that. `known` is what the
 * call's check was told, so the view sees the records as they were checked.
 */
export async function withView(
  ending: Ending,
  step: (result: string, known: Known) => Verdict | Promise<Verdict>,
  sources: RecordSources,
  known: Known,
): Promise<[Ending, Verdict["faults"]?]> {
  if (ending.type !== "returned" || ending.value === undefined || ending.isError) {
    return [ending];
  }
  const { value } = ending;
  // The check's rounds do not count against the view's.
  const start = { ...known, rounds: Math.min(known.rounds, 1) };
  const { view, faults } = await inquire((now) => step(value, now), sources, start);
  return [{ ...ending, view }, faults];
}
