// Probes the manifest as `callgate probe` does, with the call on show as its one case.
import type { Gate } from "callgate";
import { type Case, decide, partsOf } from "../../../js/testing/case.js";
import { caseLines } from "../../../js/testing/case-text.js";
import { probe } from "../../../js/testing/probe/probe.js";
import { type Child, element } from "../dom.js";
import { badge, labelled } from "../show.js";
import { words } from "../text/language.js";
import type { Editor } from "./editor.js";
import { placeButton } from "./notes.js";
import type { Loaded } from "./reading.js";

/** Probe's sentences put code between backticks. */
function sentence(text: string): HTMLElement {
  const parts = text
    .split("`")
    .map((part, index) => (index % 2 ? element("code", "", part) : part));
  return Object.assign(element("p", "", ...parts), { lang: "en" });
}

export function showProbe(
  gate: Gate,
  loaded: Loaded,
  editor: Editor,
  call: Omit<Case, "expect">,
): Child[] {
  const say = words.playground.probe;
  const given: Case = { ...call, expect: "confirm" };
  const { decision, faults } = decide(gate, partsOf(given).situation);
  if (decision === "deny" && !faults?.length) {
    return [element("p", "empty", say.needsCall)];
  }
  const { findings, skipped, trials } = probe(gate, [given]);
  const holes = loaded.place(findings).map((finding) => {
    const test = element("pre", "code", caseLines(finding.case).join("\n"));
    return element(
      "li",
      "",
      element("div", "heading", element("code", "", finding.code), placeButton(editor, finding)),
      sentence(finding.message),
      sentence(finding.mend),
      element("details", "", element("summary", "", say.asCase), test),
    );
  });
  const untried = skipped.map(({ message }) => element("li", "", sentence(message)));
  return [
    badge(holes.length > 0 ? "bad" : "good", say.found(holes.length, trials)),
    holes.length > 0 && element("ul", "problems bad holes", ...holes),
    untried.length > 0 && labelled(say.untried, element("ul", "problems waiting", ...untried)),
    element("p", "limits", say.limits),
  ];
}
