import type { Problem } from "./types.js";

function listProblems(subject: string, problems: readonly Problem[]): string {
  const lines = problems.map(({ path, message }) => `\n  ${path || "(top)"}: ${message}`);
  return `The ${subject} cannot be loaded:${lines.join("")}`;
}

/** A manifest was refused. Each problem's `path` points into it. */
export class ManifestError extends Error {
  override readonly name = "ManifestError";
  readonly problems: Problem[];

  constructor(problems: Problem[], message = listProblems("manifest", problems)) {
    super(message);
    this.problems = problems;
  }
}

/** A schema was refused. Each problem's `path` points into it. */
export class SchemaError extends Error {
  override readonly name = "SchemaError";
  readonly problems: Problem[];

  constructor(problems: Problem[]) {
    super(listProblems("schema", problems));
    this.problems = problems;
  }
}

/** Throw it from a handler to tell the model why. Any other error reaches only the journal. */
export class ToolError extends Error {
  override readonly name = "ToolError";
}

/**
 * `blocked`: a Content Security Policy forbids WebAssembly here. `unsupported`: there is none.
 * `unavailable`: the file could not be read. `invalid`: it is not a module that this can run.
 */
export type LoadErrorCode = "blocked" | "unsupported" | "unavailable" | "invalid";

/** The WebAssembly module could not be loaded. Trying again makes a fresh attempt. */
export class LoadError extends Error {
  override readonly name = "LoadError";
  readonly code: LoadErrorCode;

  constructor(code: LoadErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}
