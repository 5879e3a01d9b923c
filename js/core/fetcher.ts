// Gives the core its records in the middle of a check, where `lookup` has them at once. That check
// then takes one round. Any record that cannot be given so is left to the rounds of records.ts.
import { parseJson, stringifyJson } from "./json.js";
import type { Arguments, RecordSources } from "./types.js";

type Lookup = NonNullable<RecordSources["lookup"]>;

const keyOf = (tool: string, args: unknown) => tool + stringifyJson(args);

export class Fetcher {
  readonly #lookup: Lookup;
  /** Each tool that was asked, with the JSON text of its arguments and what it gave. */
  readonly #asked: [string, string, unknown][] = [];

  constructor(lookup: Lookup) {
    this.#lookup = lookup;
  }

  /** The record; or a promise of it, or an Error. */
  fetch(tool: string, text: string): unknown {
    let record: unknown;
    try {
      record = this.#lookup(tool, parseJson(text) as Arguments);
      if (record instanceof Promise) {
        // The check may turn out not to need it, and so never wait for it.
        record.catch(() => {});
      }
    } catch (cause) {
      record = new Error("The look-up failed.", { cause });
    }
    this.#asked.push([tool, text, record]);
    return record;
  }

  /** The `lookup` for later rounds, which asks for nothing twice. */
  resumed(): Lookup {
    const known = new Map(
      this.#asked.map(([tool, text, record]) => [keyOf(tool, parseJson(text)), record]),
    );
    return (tool, args) => {
      const key = keyOf(tool, args);
      return known.has(key) ? known.get(key) : this.#lookup(tool, args);
    };
  }
}
