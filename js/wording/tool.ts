// What the visitor reads about one tool: the owner's labels first, then the manifest, then the
// language's own words, and at worst the name made readable.
import type { Problem } from "../core/types.js";
import type { Language } from "./language.js";
import type { LocalText } from "./local-text.js";
import { OWNER_CODES, ownerText, problemText } from "./problem-text.js";

/** The owner's words for one tool. */
export interface ToolLabels {
  /** What the call is called in the conversation. */
  name?: LocalText;
  /** Said instead of the name and state while it runs, and once it is done. */
  running?: LocalText;
  done?: LocalText;
  /** Labels on the card, by JSON Pointer with `*` for each item. */
  fields?: Record<string, LocalText>;
  /** Labels for the values of its enums, by value. */
  choices?: Record<string, LocalText>;
  /** Translations of the tool's rule messages, by the message in the manifest. */
  rules?: Record<string, LocalText>;
}

/** Labels by tool name. */
export type Labels = Record<string, ToolLabels>;

/** Problems that concern a whole call, and make sense away from its form. */
const REASON_CODES = [
  "busy",
  "unsettled",
  "rule_error",
  "lookup_failed",
  "staff",
  "unknown_tool",
  "code_limit",
];

function own<Value>(record: Record<string, Value> | undefined, key: string): Value | undefined {
  return record && Object.hasOwn(record, key) ? record[key] : undefined;
}

/** "firstName" and "first_name" give ["first", "name"]. */
function wordsOf(name: string): string[] {
  const spaced = name.replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2");
  return spaced
    .toLowerCase()
    .split(/[\s_.-]+/)
    .filter(Boolean);
}

function readable(name: string): string {
  const text = wordsOf(name).join(" ") || name;
  return text.charAt(0).toUpperCase() + text.slice(1);
}

interface NamedTool {
  name: string;
  title?: LocalText;
  builtin?: string;
}

export class Wording {
  readonly language: Language;
  readonly #tool: NamedTool;
  readonly #labels: ToolLabels;

  constructor(tool: NamedTool, language: Language, labels: Labels | undefined) {
    this.language = language;
    this.#tool = tool;
    this.#labels = own(labels, tool.name) ?? {};
  }

  /** The heading of the card. */
  title(): string {
    return this.language.choose(this.#tool.title) ?? readable(this.#tool.name);
  }

  /** The name of the call in the conversation, where a title's question mark would be out of place. */
  name(): string {
    return this.language.match(this.#labels.name) ?? this.title().replace(/\s?\?$/, "");
  }

  /** The owner's own sentence for a state, if there is one. */
  state(state: "running" | "done"): string | undefined {
    return this.language.match(this.#labels[state]);
  }

  field(pattern: string, name: string, title: unknown): string {
    // Generators such as pydantic repeat the name as a title, which says nothing in French.
    const key = wordsOf(name).join("_");
    const isOwnTitle = typeof title === "string" && title && wordsOf(title).join("_") !== key;
    return (
      this.language.match(own(this.#labels.fields, pattern)) ??
      (isOwnTitle ? title : undefined) ??
      this.language.find(`field.${key}`) ??
      (typeof title === "string" && title ? title : readable(name))
    );
  }

  choice(value: string): string | undefined {
    const { language } = this;
    return language.match(own(this.#labels.choices, value)) ?? language.find(`choice.${value}`);
  }

  /** The message for text that fails its `pattern`. Our own examples are only for built-in tools. */
  pattern(name: string, examples: unknown): string {
    const { language } = this;
    const [example] = [examples].flat();
    const general = language.say("problem.pattern");
    if (typeof example === "string") {
      return `${general} ${language.say("problem.example", { example })}`;
    }
    return (this.#tool.builtin && language.find(`problem.${name}`)) || general;
  }

  /** Why a call was refused or goes to staff. Undefined for a mistake that only a form could show. */
  reason(problem: Problem): string | undefined {
    const { code } = problem;
    return OWNER_CODES.includes(code) || REASON_CODES.includes(code)
      ? this.problem(problem)
      : undefined;
  }

  /** A rule or a refinement speaks in its owner's words, and the rest in the language's. */
  problem(problem: Problem): string | undefined {
    const { code, message } = problem;
    return OWNER_CODES.includes(code)
      ? (this.language.match(own(this.#labels.rules, message)) ?? ownerText(problem, this.language))
      : problemText(problem, this.language);
  }
}
