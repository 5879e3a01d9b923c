// Wires the playground's fields to a gate, which is made again whenever the manifest is edited.
import type { Format, Gate } from "callgate";
import { button, byId, type Child, element, present } from "../dom.js";
import { inEnglish, showNotes } from "../problems.js";
import { badge, labelled, showJson } from "../show.js";
import { inEachLanguage, words } from "../text/language.js";
import { yamlLines } from "../yaml.js";
import { type Draft, drafts, keepDrafts, SAMPLE } from "./drafts.js";
import { type Loaded, loadManifest, readFixtures } from "./reading.js";
import { FORMAT_NAMES, type Sample, samplesFor } from "./samples.js";
import { checkCall, checkResponse } from "./verdicts.js";

const manifest = byId<HTMLTextAreaElement>("manifest");
const fixtures = byId<HTMLTextAreaElement>("fixtures");
const kind = byId<HTMLSelectElement>("kind");
const audience = byId<HTMLSelectElement>("audience");
const name = byId<HTMLInputElement>("name");
const input = byId<HTMLTextAreaElement>("input");
const format = byId<HTMLSelectElement>("format");
const strict = byId<HTMLInputElement>("strict");

const callOption = new Option("", "call");

let loaded: Loaded = { problems: [] };
/** The last sample that was put in the input, to tell it from what the visitor wrote. */
let sample: Sample | undefined;

const chosenKind = () => kind.value as Format | "call";
const chosenOptions = () => ({ audience: audience.value, strict: strict.checked });

function fill(id: string, nodes: Child[] | undefined): void {
  byId(id).replaceChildren(
    ...present(nodes ?? [element("p", "empty", words.playground.needsManifest)]),
  );
}

function drawManifest(): void {
  const { gate, conversion, problems } = loaded;
  const { playground: say } = words;
  const notes = conversion?.notes.map((note) => element("li", "", inEnglish(note))) ?? [];
  const edit = () => {
    const lines = yamlLines({ tools: conversion?.tools });
    show({ ...drafts[0], manifest: lines.map((line) => line.textContent).join("") }, drafts);
  };
  fill("loaded", [
    element(
      "div",
      "heading",
      gate ? badge("good", say.loaded(gate.manifest.tools.length)) : badge("bad", say.notLoaded),
      conversion && button(edit, say.editConverted),
    ),
    showNotes(words.problems.errors, problems, "bad"),
    conversion && labelled(say.converted, element("ul", "problems busy", ...notes)),
    showNotes(words.problems.warnings, gate?.warnings() ?? [], "waiting"),
  ]);
}

function verdictsOf(gate: Gate): Child[] {
  const { context: given, problems } = readFixtures(fixtures.value);
  if (!given) {
    return [
      badge("bad", words.playground.badFixtures),
      showNotes(words.problems.errors, problems, "bad"),
    ];
  }
  const chosen = chosenKind();
  const context = { ...given, ...chosenOptions() };
  return chosen === "call"
    ? checkCall(gate, { name: name.value, arguments: input.value }, context)
    : checkResponse(gate, chosen, input.value, context);
}

function drawVerdicts(): void {
  fill("verdicts", loaded.gate && verdictsOf(loaded.gate));
}

function drawDeclarations(): void {
  const { gate } = loaded;
  const chosen = format.value as Format;
  fill(
    "declaration",
    gate && [
      showNotes(
        words.problems.warnings,
        gate.declarationWarnings(chosen, chosenOptions()),
        "waiting",
      ),
      showJson(gate.declarations(chosen, chosenOptions()), { width: 80 }),
    ],
  );
}

function useSample(chosen: Sample): void {
  sample = chosen;
  name.value = chosen.name;
  input.value = chosen.text;
}

/** Samples follow the manifest and the format. What the visitor wrote themselves stays. */
function drawInput(): void {
  const isCall = chosenKind() === "call";
  callOption.text = words.playground.call;
  byId("name-field").hidden = !isCall;
  byId("input-label").textContent = isCall ? words.page.arguments : words.playground.response;
  input.rows = isCall ? 3 : 9;

  const samples = loaded.gate ? samplesFor(loaded.gate, audience.value, chosenKind()) : [];
  const pick = (chosen: Sample) => () => {
    useSample(chosen);
    drawVerdicts();
  };
  fill(
    "samples",
    samples.map((each) => button(pick(each), each.label)),
  );
  const isUntouched = !sample || (input.value === sample.text && name.value === sample.name);
  const next =
    samples.find((each) => each.text === input.value && each.name === name.value) ?? samples[0];
  if (isUntouched && next) {
    useSample(next);
  }
}

function drawAll(): void {
  drawManifest();
  drawInput();
  drawVerdicts();
  drawDeclarations();
}

function offerChoices({ manifest: { tools, defaultAudience } }: Gate): void {
  const chosen = audience.value;
  const known = new Set([defaultAudience, ...tools.flatMap((tool) => tool.audiences ?? [])]);
  const options = [...known].map((id) => new Option(id, id, false, id === chosen));
  audience.replaceChildren(...options);
  // A manifest that is all for members would otherwise open on a refusal, and with no sample.
  const isOffered = (id: string) => tools.some((tool) => tool.audiences?.includes(id) ?? true);
  audience.value = [audience.value, ...known].find(isOffered) ?? defaultAudience;
  byId("names").replaceChildren(...tools.map((tool) => new Option(tool.name)));
}

async function reload(): Promise<void> {
  const next = await loadManifest(manifest.value);
  loaded.gate?.dispose();
  loaded = next;
  if (next.gate) {
    offerChoices(next.gate);
  }
  drawAll();
}

function show(draft: Draft, others: Draft[]): Promise<void> {
  keepDrafts(draft, others);
  manifest.value = draft.manifest;
  fixtures.value = draft.fixtures;
  byId("back").hidden = drafts.length === 1;
  return reload();
}

export async function startPlayground(): Promise<void> {
  const formatOptions = () =>
    Object.entries(FORMAT_NAMES).map(([id, label]) => new Option(label, id));
  kind.append(callOption, ...formatOptions());
  format.append(...formatOptions());
  await show(drafts[0], drafts.slice(1));
  inEachLanguage(drawAll);

  const keep = () =>
    keepDrafts({ manifest: manifest.value, fixtures: fixtures.value }, drafts.slice(1));
  byId("restore").addEventListener("click", () => show(SAMPLE, drafts));
  byId("back").addEventListener("click", () => {
    const [shown, latest = shown, ...older] = drafts;
    show(latest, [...older, shown]);
  });
  for (const [fields, listener] of [
    [[manifest, fixtures], keep],
    [[manifest], reload],
    [[kind, audience, strict], drawAll],
    [[fixtures, name, input], drawVerdicts],
    [[format], drawDeclarations],
  ] as const) {
    for (const field of fields) {
      field.addEventListener("input", listener);
    }
  }
}
