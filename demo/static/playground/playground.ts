// Wires the playground's fields to a gate, which is made again whenever the manifest is edited.
import { createGate, type Format, type Gate, ManifestError, type Problem } from "callgate";
import { button, byId, element, present } from "../dom.js";
import { showNotes } from "../problems.js";
import { badge, showJson } from "../show.js";
import { duration, inEachLanguage, words } from "../text/language.js";
import { sampleManifest } from "./manifest.js";
import { FORMAT_NAMES, type Sample, samplesFor } from "./samples.js";
import { checkCall, checkResponse } from "./verdicts.js";

const manifest = byId<HTMLTextAreaElement>("manifest");
const kind = byId<HTMLSelectElement>("kind");
const audience = byId<HTMLSelectElement>("audience");
const name = byId<HTMLInputElement>("name");
const input = byId<HTMLTextAreaElement>("input");
const format = byId<HTMLSelectElement>("format");
const strict = byId<HTMLInputElement>("strict");

const callOption = new Option("", "call");

/** Undefined while the manifest is refused: a verdict of an earlier one would mislead. */
let gate: Gate | undefined;
let refusal: readonly Problem[] = [];
let loadMs = 0;
/** The last sample put in the input, to tell it from what the visitor wrote. */
let sampleText = "";

const chosenKind = () => kind.value as Format | "call";
const needsManifest = () => [element("p", "empty", words.playground.needsManifest)];

function drawManifest(): void {
  const { loaded, notLoaded } = words.playground;
  const warnings = gate?.warnings() ?? [];
  const nodes = gate
    ? [
        badge("good", loaded(gate.manifest.tools.length, duration(loadMs))),
        warnings.length > 0 && showNotes(words.problems.warnings, warnings, "waiting"),
      ]
    : [badge("bad", notLoaded), showNotes(words.problems.errors, refusal, "bad")];
  byId("loaded").replaceChildren(...present(nodes));
}

function drawVerdicts(): void {
  const chosen = chosenKind();
  const nodes =
    gate &&
    (chosen === "call"
      ? checkCall(gate, { name: name.value, arguments: input.value }, audience.value)
      : checkResponse(gate, chosen, input.value, audience.value));
  byId("verdicts").replaceChildren(...present(nodes ?? needsManifest()));
}

function drawDeclarations(): void {
  const chosen = format.value as Format;
  const options = { audience: audience.value, strict: strict.checked };
  const warnings = gate?.declarationWarnings(chosen, options) ?? [];
  const nodes = gate && [
    warnings.length > 0 && showNotes(words.problems.warnings, warnings, "waiting"),
    showJson(gate.declarations(chosen, options)),
  ];
  byId("declaration").replaceChildren(...present(nodes ?? needsManifest()));
}

function drawAnswers(): void {
  drawManifest();
  drawVerdicts();
  drawDeclarations();
}

function useSample(sample: Sample): void {
  name.value = sample.name ?? name.value;
  input.value = sampleText = sample.text;
  drawVerdicts();
}

function drawInput(): void {
  const isCall = chosenKind() === "call";
  callOption.text = words.playground.call;
  byId("name-field").hidden = !isCall;
  byId("input-label").textContent = isCall ? words.page.arguments : words.playground.response;
  input.rows = isCall ? 3 : 9;
  byId("samples").replaceChildren(
    ...samplesFor(chosenKind()).map((sample) =>
      button(() => useSample(sample), words.playground.samples[sample.label]),
    ),
  );
}

/** What the visitor pasted stays when they go on to say which format it is in. */
function changeKind(): void {
  drawInput();
  const [first] = samplesFor(chosenKind());
  if (first && input.value === sampleText) {
    useSample(first);
  } else {
    drawVerdicts();
  }
}

function offerChoices({ manifest: { tools, defaultAudience } }: Gate): void {
  const chosen = audience.value;
  const known = new Set([defaultAudience, ...tools.flatMap((tool) => tool.audiences ?? [])]);
  audience.replaceChildren(...[...known].map((id) => new Option(id, id, false, id === chosen)));
  byId("names").replaceChildren(...tools.map((tool) => new Option(tool.name)));
}

async function loadManifest(): Promise<void> {
  gate?.dispose();
  gate = undefined;
  const start = performance.now();
  try {
    gate = await createGate(manifest.value);
    loadMs = performance.now() - start;
    offerChoices(gate);
  } catch (error) {
    if (!(error instanceof ManifestError)) {
      throw error;
    }
    refusal = error.problems;
  }
}

export async function startPlayground(): Promise<void> {
  const formatOptions = () =>
    Object.entries(FORMAT_NAMES).map(([id, label]) => new Option(label, id));
  kind.append(callOption, ...formatOptions());
  format.append(...formatOptions());
  manifest.value = sampleManifest;
  await loadManifest();
  changeKind();
  inEachLanguage(() => {
    drawInput();
    drawAnswers();
  });

  const reload = () => loadManifest().then(drawAnswers);
  manifest.addEventListener("input", reload);
  byId("restore").addEventListener("click", () => {
    manifest.value = sampleManifest;
    reload();
  });
  kind.addEventListener("change", changeKind);
  audience.addEventListener("change", drawAnswers);
  name.addEventListener("input", drawVerdicts);
  input.addEventListener("input", drawVerdicts);
  format.addEventListener("change", drawDeclarations);
  strict.addEventListener("change", drawDeclarations);
}
