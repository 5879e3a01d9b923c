// Wires the playground's fields to a gate, which is made again whenever the manifest is edited.
import type { Format, Gate } from "callgate";
import { contextOf } from "../../../js/testing/case.js";
import { listOf, recordIn } from "../../../js/testing/fixtures.js";
import { button, byId, type Child, element, present } from "../dom.js";
import { inEnglish, showNotes } from "../problems.js";
import { badge, labelled, showJson } from "../show.js";
import { inEachLanguage, words } from "../text/language.js";
import { yamlLines } from "../yaml.js";
import { type Draft, keepEdit, openDraft, otherDrafts, SAMPLE, switchTo } from "./drafts.js";
import { Editor } from "./editor.js";
import { showPlaced } from "./notes.js";
import { showProbe } from "./probing.js";
import { type Fixtures, type Loaded, loadManifest, type Note, readFixtures } from "./reading.js";
import { FORMAT_NAMES, type Sample, samplesFor } from "./samples.js";
import { checkCall, checkResponse } from "./verdicts.js";
import type { Setup } from "./visitor.js";

const manifest = new Editor(byId("manifest"));
const fixtures = new Editor(byId("fixtures"));
const kind = byId<HTMLSelectElement>("kind");
const audience = byId<HTMLSelectElement>("audience");
const name = byId<HTMLInputElement>("name");
const input = byId<HTMLTextAreaElement>("input");
const format = byId<HTMLSelectElement>("format");
const strict = byId<HTMLInputElement>("strict");

const callOption = new Option("", "call");

const CALL_FIELDS = [kind, audience, name, input, strict];

let loaded: Loaded = { problems: [], place: (problems) => problems };
let isProbing = false;
/** The last sample that was put in the input, to tell it from what the visitor wrote. */
let sample: Partial<Sample> | undefined;

const chosenKind = () => kind.value as Format | "call";
const chosenOptions = () => ({ audience: audience.value, strict: strict.checked });

const isUntouched = () => !sample || (input.value === sample.text && name.value === sample.name);

function draft(): Draft {
  const values = CALL_FIELDS.map((field) => [
    field.id,
    field === strict ? strict.checked : field.value,
  ]);
  const call = { fields: Object.fromEntries(values), isSample: isUntouched() };
  return { manifest: manifest.text, fixtures: fixtures.text, call };
}

function offerOthers(): void {
  byId("back").hidden = otherDrafts(draft()).length === 0;
}

function keep(): void {
  keepEdit(draft());
  offerOthers();
}

function markIn(editor: Editor, notes: Note[]): Note[] {
  editor.mark(notes.flatMap(({ line, column }) => (line && column ? { line, column } : [])));
  return notes;
}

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
    change({ ...draft(), manifest: lines.map((line) => line.textContent).join("") });
  };
  fill("loaded", [
    element(
      "div",
      "heading",
      gate ? badge("good", say.loaded(gate.manifest.tools.length)) : badge("bad", say.notLoaded),
      conversion && button(edit, say.editConverted),
    ),
    showPlaced(manifest, words.problems.errors, markIn(manifest, problems), "bad"),
    conversion && labelled(say.converted, element("ul", "problems busy", ...notes)),
    showPlaced(manifest, words.problems.warnings, loaded.place(gate?.warnings() ?? []), "waiting"),
  ]);
}

function verdictsOf(
  gate: Gate,
  { result, after: _after, repeatable: _repeatable, ...given }: Fixtures,
) {
  const setup: Setup = {
    gate,
    context: contextOf({ ...given, ...chosenOptions() }),
    resultOf: ({ tool, args = {} }) => result ?? recordIn(listOf(given.records, tool) ?? [], args),
    showFaults(faults) {
      const notes = loaded.place(faults.map((fault) => ({ ...fault, code: "rule_error" })));
      return showPlaced(manifest, words.playground.faults, markIn(manifest, notes), "bad");
    },
  };
  const chosen = chosenKind();
  return chosen === "call"
    ? checkCall(setup, { name: name.value, arguments: input.value })
    : checkResponse(setup, chosen, input.value);
}

function findingsOf(gate: Gate, { result: _, ...given }: Fixtures): Child[] {
  const call = { name: name.value, arguments: input.value, ...chosenOptions(), ...given };
  return chosenKind() === "call"
    ? showProbe(gate, loaded, manifest, call)
    : [element("p", "empty", words.playground.probe.needsCall)];
}

function drawVerdicts(): void {
  const { gate } = loaded;
  const { given, problems } = readFixtures(fixtures.text);
  const unread = () => [badge("bad", words.playground.badFixtures)];
  fill("unread", [showPlaced(fixtures, words.problems.errors, markIn(fixtures, problems), "bad")]);
  fill("verdicts", gate && (given ? verdictsOf(gate, given) : unread()));
  fill("findings", isProbing ? gate && (given ? findingsOf(gate, given) : unread()) : []);
  byId("probe").hidden = isProbing;
  byId("probe-hint").hidden = manifest.text !== SAMPLE.manifest;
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
    keep();
    drawVerdicts();
  };
  fill(
    "samples",
    samples.map((each) => button(pick(each), each.label)),
  );
  const next =
    samples.find((each) => each.text === input.value && each.name === name.value) ?? samples[0];
  if (isUntouched() && next) {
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
  const next = await loadManifest(manifest.text);
  loaded.gate?.dispose();
  loaded = next;
  if (next.gate) {
    offerChoices(next.gate);
  }
  drawAll();
}

function show(shown: Draft): Promise<void> {
  const { fields, isSample } = shown.call ?? {};
  manifest.text = shown.manifest;
  fixtures.text = shown.fixtures;
  sample = undefined;
  if (fields) {
    audience.replaceChildren(new Option(`${fields.audience}`));
    for (const field of CALL_FIELDS) {
      Object.assign(field, { [field === strict ? "checked" : "value"]: fields[field.id] });
    }
    sample = isSample ? { name: name.value, text: input.value } : {};
  }
  offerOthers();
  return reload();
}

function change(next: Draft): void {
  switchTo(next, draft());
  show(next);
}

export async function startPlayground(): Promise<void> {
  const formatOptions = () =>
    Object.entries(FORMAT_NAMES).map(([id, label]) => new Option(label, id));
  kind.append(callOption, ...formatOptions());
  format.append(...formatOptions());
  await show(openDraft());
  inEachLanguage(drawAll);

  byId("restore").addEventListener("click", () => change(SAMPLE));
  byId("back").addEventListener("click", () => change(otherDrafts(draft())[0] ?? draft()));
  byId("probe").addEventListener("click", () => {
    isProbing = true;
    drawVerdicts();
    byId("findings").focus();
  });
  addEventListener("storage", offerOthers);
  const documents = [byId("manifest"), byId("fixtures")];
  for (const [fields, listener] of [
    [[byId("manifest")], reload],
    [[kind, audience, strict], drawAll],
    [[byId("fixtures"), name, input], drawVerdicts],
    [[format], drawDeclarations],
    [[...documents, ...CALL_FIELDS], keep],
  ] as const) {
    for (const field of fields) {
      field.addEventListener("input", listener);
    }
  }
}
