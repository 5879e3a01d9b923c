// One record a line on the standard output: JSON, or `key=value` and plain sentences for a person
// at a terminal.
import { stringifyJson } from "../../core/json.js";
import { print, printJson } from "../output.js";

export type Log = (
  level: "info" | "warn" | "error",
  event: string,
  details?: Record<string, unknown>,
) => void;

function describeDetail([key, value]: [string, unknown]): string {
  if (key === "message") {
    return String(value);
  }
  const isWord = typeof value === "string" && /^[^\s"]+$/.test(value);
  return `${key}=${isWord ? value : stringifyJson(value)}`;
}

export function createLog(asJson: boolean): Log {
  return (level, event, details = {}) => {
    const time = new Date().toISOString();
    if (asJson) {
      printJson({ time, level, event, ...details });
    } else {
      const given = Object.entries(details).filter(([, value]) => value !== undefined);
      print([time, level, event, ...given.map(describeDetail)].join(" "));
    }
  };
}

export function errorDetails(error: unknown): Record<string, unknown> {
  if (!(error instanceof Error)) {
    return { message: String(error) };
  }
  const cause = error.cause === undefined ? undefined : String(error.cause);
  return { message: error.message, advice: Object(error).advice, cause, stack: error.stack };
}
