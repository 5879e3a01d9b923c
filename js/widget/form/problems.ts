// Puts each of the core's problems beside the field that the visitor must change.
import { pointerTo, stepsOf } from "../../core/pointer.js";
import type { Problem } from "../../core/types.js";
import { joinSentences, MISSING_CODES, UNION_CODES } from "../../wording/problem-text.js";
import type { Wording } from "../../wording/tool.js";
import type { Field } from "./field.js";

function* allFields(field: Field): Generator<Field> {
  yield field;
  for (const child of field.children().values()) {
    yield* allFields(child);
  }
}

/** The problems of inputs that hold something which cannot be read. */
export function mistakesIn(field: Field, path = ""): Problem[] {
  const mistake = field.mistake?.();
  return mistake
    ? [{ ...mistake, path, message: "" }]
    : [...field.children()].flatMap(([name, child]) => mistakesIn(child, pointerTo(path, name)));
}

/** The field at the problem's place, or else the nearest one around it. */
function fieldFor(root: Field, { code, path, expected }: Problem): Field {
  let field = root;
  for (const name of stepsOf(path)) {
    const child = field.children().get(name);
    if (!child) {
      return field;
    }
    field = child;
  }
  const isMissing = MISSING_CODES.includes(code) && typeof expected === "string";
  return (isMissing && field.children().get(expected)) || field;
}

/**
 * Turns a union's refusal into the required fields that are empty in the branch on screen. The core
 * cannot do so, since it does not know which branch the visitor chose.
 */
function inChosenBranch(root: Field, problem: Problem): Problem[] {
  const field = fieldFor(root, problem);
  const isOfUnion = UNION_CODES.includes(problem.code) && field.place.shape.unions.length > 0;
  const missing = [...(isOfUnion ? field.children() : [])]
    .filter(([, child]) => child.place.role === "required" && child.read() === undefined)
    .map(([name]) => ({ code: "required", path: pointerTo(problem.path, name), message: "" }));
  return missing.length > 0 ? missing : [problem];
}

/** "Fill in Email or Phone", when the object needs one of several and has none. */
function alternativesText(group: Field, { language }: Wording): string | undefined {
  const fields = group.place.shape.alternatives.flatMap((name) => group.children().get(name) ?? []);
  if (fields.length === 0 || fields.some((field) => field.read() !== undefined)) {
    return undefined;
  }
  const labels = fields.map(({ place }) => language.say("problem.quoted", { name: place.label }));
  const names = new Intl.ListFormat(language.tag, { type: "disjunction" }).format(labels);
  return language.say("problem.either", { names });
}

function textFor(field: Field, problem: Problem, wording: Wording): string {
  const isGroup = field.children().size > 0;
  if (isGroup && [...MISSING_CODES, ...UNION_CODES].includes(problem.code)) {
    return alternativesText(field, wording) ?? wording.language.say("problem.form");
  }
  if (problem.code === "pattern") {
    const { name, shape } = field.place;
    const isBlank = /^"\s*"$/.test(field.read() ?? "");
    return isBlank
      ? wording.language.say("problem.required")
      : wording.pattern(name, shape.keywords.examples);
  }
  return (
    wording.problem(problem) ?? wording.language.say(isGroup ? "problem.form" : "problem.other")
  );
}

function unfold(node: Element): void {
  const details = node.parentElement?.closest("details");
  if (details) {
    details.open = true;
    unfold(details);
  }
}

/**
 * Shows the problems and clears all others. Unless `marksAll`, a field that the visitor has not
 * reached yet is not marked. Returns the first field that has a problem.
 */
export function showProblems(
  root: Field,
  problems: readonly Problem[],
  wording: Wording,
  marksAll: boolean,
): Field | undefined {
  const texts = new Map<Field, string[]>();
  for (const problem of problems.flatMap((each) => inChosenBranch(root, each))) {
    const field = fieldFor(root, problem);
    if (marksAll || !field.isUnvisited()) {
      texts.set(field, [...(texts.get(field) ?? []), textFor(field, problem, wording)]);
    }
  }

  const fields = [...allFields(root)];
  for (const field of fields) {
    field.showProblem(joinSentences(texts.get(field) ?? []));
    if (texts.has(field)) {
      unfold(field.node);
    }
  }
  return fields.find((field) => field !== root && texts.has(field));
}
