// How the owner hears of failures that no caller sees.
import type { EndpointOptions, ErrorContext } from "./options.js";

/** Never throws. A string is short for `{ during }`. */
export type Report = (error: unknown, context: string | ErrorContext) => void;

function logError(error: unknown, { during, tool, masked }: ErrorContext): void {
  console.error(`callgate: ${during}${tool ? ` ${tool}` : ""} failed.`, masked ?? error);
}

export function reporter(onError: EndpointOptions["onError"] = logError): Report {
  return (error, given) => {
    const context = typeof given === "string" ? { during: given } : given;
    const tell = async () => onError(error, context);
    tell().catch((failure) => logError(failure, { during: "onError" }));
  };
}
