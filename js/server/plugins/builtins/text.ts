import type { Arguments } from "../../../core/types.js";
import type { KeptCall } from "../../store/tables.js";

/** A built-in's one text property. A manifest may replace the schema, and then it is all the JSON. */
export function mainText(call: KeptCall, args: Arguments, property: string): string {
  const value = args[property];
  return typeof value === "string" ? value : call.arguments;
}
