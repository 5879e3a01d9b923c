// What the converters share. Nothing in this folder does I/O, so it also runs in a page.
import type { Egress, ToolDeclaration, ToolPolicy } from "../core/manifest.js";
import { isObject } from "../server/config/check.js";

/** An object of a foreign document, of which nothing is known yet. */
export type JsonObject = Record<string, unknown>;

export type ConvertedTool = ToolDeclaration & ToolPolicy;

export interface Conversion {
  tools: ConvertedTool[];
  /** What was renamed, left out or decided. */
  notes: string[];
}

/** The longest name of a tool or of an argument that every provider accepts. */
const MAX_NAME_LENGTH = 64;

export function objectOf(value: unknown): JsonObject {
  return isObject(value) ? value : {};
}

export function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

export function textOf(value: unknown): string | undefined {
  return (typeof value === "string" && value.trim()) || undefined;
}

/** A name that every provider accepts and that is not among `taken`, which then holds it. */
export function portableName(name: string, taken: Set<string>): string {
  const base = name
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .replace(/[^\w-]/gu, "_")
    .replace(/^(?=[\d-])/, "_");
  let candidate = base.slice(0, MAX_NAME_LENGTH);
  for (let number = 2; taken.has(candidate); number++) {
    candidate = `${base.slice(0, MAX_NAME_LENGTH - `_${number}`.length)}_${number}`;
  }
  taken.add(candidate);
  return candidate;
}

/**
 * The origins that the tools reach. Only loopback is taken to be the owner's own: a document must
 * not be able to open the rest of their network.
 */
export function egressOf(tools: readonly ConvertedTool[]): Partial<Egress> | undefined {
  const egress: Partial<Record<keyof Egress, string[]>> = {};
  for (const { run } of tools) {
    if (typeof run === "object" && "http" in run) {
      const { origin, hostname } = new URL(run.http.url);
      const isLoopback = /^(127(\.\d+){3}|\[::1\]|(.+\.)?localhost)$/.test(hostname);
      const list = isLoopback ? "privateOrigins" : "origins";
      egress[list] = [...new Set(egress[list]).add(origin)];
    }
  }
  return Object.keys(egress).length > 0 ? egress : undefined;
}

/** The names of the secrets that the tools send. */
export function secretsOf(tools: readonly ConvertedTool[]): string[] {
  const headers = tools.flatMap(({ run }) =>
    typeof run === "object" && "http" in run ? Object.values(run.http.headers ?? {}) : [],
  );
  return [...new Set(headers.flatMap((value) => (typeof value === "object" ? value.secret : [])))];
}
