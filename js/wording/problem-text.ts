// The core words its problems for a model, in English. This words them for a person, from their
// code and `expected`.
import type { Problem } from "../core/types.js";
import type { Language } from "./language.js";

const CHOICE_CODES = ["enum", "const"];
const UNEXPECTED_CODES = ["additionalProperties", "unevaluatedProperties", "propertyNames"];
export const MISSING_CODES = ["required", "dependentRequired", "dependencies"];
export const UNION_CODES = ["anyOf", "oneOf"];

/** Problems whose message the site's owner wrote, in a language of their choice. */
export const OWNER_CODES = ["rule", "refinement", "tool_error"];

/** The owner's own message, in this language if they wrote it in several. */
export function ownerText({ message, messages }: Problem, language: Language): string {
  return language.choose(messages) ?? message;
}

/** Each text once. One that has no punctuation at its end gets a full stop, if another follows. */
export function joinSentences(texts: string[]): string {
  return [...new Set(texts)].reduce(
    (joined, text) =>
      joined ? `${joined.trimEnd().replace(/(?<![.!?…:。]\s?["”»)]?)$/u, ".")} ${text}` : text,
    "",
  );
}

/** Undefined where the language has nothing precise to say. */
export function problemText({ code, expected }: Problem, language: Language): string | undefined {
  if (MISSING_CODES.includes(code) || (code === "minLength" && expected === 1)) {
    return language.say("problem.required");
  }
  if (CHOICE_CODES.includes(code)) {
    return language.say("problem.choice");
  }
  if (UNEXPECTED_CODES.includes(code)) {
    return language.say("problem.unexpected");
  }
  if (code === "type" || code === "format") {
    const names = [expected].flat().filter((name) => typeof name === "string");
    const known = names.map((name) => language.find(`problem.${name}`)).find(Boolean);
    return known ?? (code === "format" ? language.say("problem.pattern") : undefined);
  }
  const isCount = typeof expected === "number" || typeof expected === "bigint";
  const text = language.find(`problem.${code}`, isCount ? { count: expected } : {});
  return text && !/\{\w+\}/.test(text) ? text : undefined;
}

/**
 * For a page that shows a problem away from a form. Undefined where its own message serves better:
 * in English, in the owner's words, or when all that is known is that the call was refused.
 */
export function translateProblem(problem: Problem, language: Language): string | undefined {
  const { code, path } = problem;
  if (problem.messages) {
    return ownerText(problem, language);
  }
  if (language.tag === "en" || OWNER_CODES.includes(code)) {
    return undefined;
  }
  if (UNION_CODES.includes(code)) {
    return language.say("problem.form");
  }
  const general = path.startsWith("/") ? language.say("problem.other") : undefined;
  return problemText(problem, language) ?? general;
}
