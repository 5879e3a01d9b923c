// The system prompt for one caller. The page says where the visitor is and what they read, and an
// owner may write those into the prompt, so each is rebuilt from what Intl recognises.
import type { ModelCaller, ModelOptions } from "../../config/options.js";

/** UTC stands in for a zone that is not known here, since a browser may know newer ones. */
function zoneOf(given: unknown): string {
  try {
    const timeZone = typeof given === "string" ? given : "UTC";
    return new Intl.DateTimeFormat("en", { timeZone }).resolvedOptions().timeZone;
  } catch {
    return "UTC";
  }
}

/** The language tag without its variants and extensions, in which a page could hide any text. */
function languageOf(given: unknown): string | undefined {
  try {
    const { language, script, region } = new Intl.Locale(given as string);
    return [language, script, region].filter(Boolean).join("-");
  } catch {
    return undefined;
  }
}

export async function systemFor(
  { system }: ModelOptions,
  { audience, user }: Pick<ModelCaller, "audience" | "user">,
  said: { timeZone?: unknown; language?: unknown },
): Promise<string | undefined> {
  if (typeof system !== "function") {
    return system;
  }
  return system({
    audience,
    user,
    timeZone: zoneOf(said.timeZone),
    language: languageOf(said.language),
  });
}
