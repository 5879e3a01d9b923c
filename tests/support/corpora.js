// Outside test data, read from CALLGATE_CORPORA. Tests that need it are skipped where it is absent.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";

const folder = process.env.CALLGATE_CORPORA ?? join(import.meta.dirname, "../../../shared/corpora");

/** Test options: `test("...", needsCorpora, () => ...)`. */
export const needsCorpora = { skip: !existsSync(folder) && "no folder at CALLGATE_CORPORA" };

export const corpusText = (name) => readFileSync(join(folder, name), "utf8");

export const corpusLines = (name) => corpusText(name).split("\n").filter(Boolean);

export const corpusRows = (name) => corpusLines(name).map((line) => JSON.parse(line));
