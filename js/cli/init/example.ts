// callgate init --example: reads one of the policies that the package ships.
import { existsSync } from "node:fs";
import { readdir, readFile } from "node:fs/promises";
import { parse } from "yaml";
import type { ConvertedTool } from "../../convert/conversion.js";
import { UsageError } from "../command.js";

export const EXAMPLE_FLAG = {
  example: { value: "NAME", help: "Start from vendure, woocommerce, stripe or airline." },
} as const;

export interface Example {
  /** The text of its two files. */
  manifest: string;
  cases: string | undefined;
  tools: ConvertedTool[];
  /** The names that its addresses take from the environment. */
  variables: string[];
  sendsMail: boolean;
}

export async function readExample(name: string): Promise<Example> {
  const folder = new URL("../examples/", import.meta.url);
  const names = await readdir(folder);
  if (!names.includes(name)) {
    throw new UsageError(`There is no example "${name}". There are: ${names.join(", ")}.`);
  }
  const manifest = await readFile(new URL(`${name}/callgate.yaml`, folder), "utf8");
  const cases = new URL(`${name}/callgate.test.yaml`, folder);
  return {
    manifest,
    cases: existsSync(cases) ? await readFile(cases, "utf8") : undefined,
    tools: parse(manifest, { merge: true, maxAliasCount: -1 }).tools,
    variables: [...new Set(manifest.match(/(?<=\$\{)\w+/g))],
    sendsMail: manifest.includes("builtin: verify"),
  };
}
