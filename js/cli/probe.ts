// callgate probe
import { describePlace, isJsonFile, type Place } from "../server/config/files/source.js";
import type { Case } from "../testing/case.js";
import { caseLines } from "../testing/case-text.js";
import { type Finding, probe as findHoles, LIMITS_OF_PROBE } from "../testing/probe/probe.js";
import { defineCommand, EXIT } from "./command.js";
import { readFixtures } from "./files.js";
import { CODE_FLAGS, RECORD_FLAGS } from "./flags.js";
import { counted, print, printJson } from "./output.js";
import { Reads } from "./reads.js";
import { readSite, type Site } from "./site.js";
import { readCases, runCase } from "./test/cases.js";

/** Adds each finding's place, and drops those that a Zod or similar schema in code would refuse. */
async function placedFindings(site: Site, findings: Finding[]): Promise<(Finding & Place)[]> {
  const reads = new Reads(site, {}, "lookups");
  const placed = [];
  for (const finding of findings) {
    const [{ file, line, column }] = site.source.place([finding]) as [Finding & Place];
    const { verdict } = await runCase(reads, finding.case, { file, line, column });
    if (!verdict.problems.some(({ code }) => code === "refinement")) {
      placed.push({ ...finding, file, line, column });
    }
  }
  return placed.sort((left, right) => left.line - right.line);
}

export const probe = defineCommand({
  summary: "Try what a dishonest visitor would, starting from the cases that pass.",
  usage: ["MANIFEST CASES..."],
  operands: [2, Number.POSITIVE_INFINITY],
  flags: { ...RECORD_FLAGS, config: CODE_FLAGS.config, env: CODE_FLAGS.env },
  notes:
    "CASES are those of callgate test. Give each tool one that is allowed or confirmed, with its\n" +
    "records. A write that shows an amount needs after, which says how it changes them, or\n" +
    "repeatable: true. Nothing runs, and no model is asked. Exit code 1: there is a hole.",

  async run([manifest = "", ...files], values) {
    const site = await readSite(manifest, values);
    const shared = await readFixtures(site.gate, values.records);
    const calls = (await readCases(site.gate, files)).filter(({ given }) => !("say" in given));
    const cases = calls.map(({ given }) => ({
      ...given,
      records: { ...shared, ...given.records },
    }));
    const report = findHoles(site.gate, cases as Case[]);
    const findings = await placedFindings(site, report.findings);
    const skipped = report.skipped.map(({ case: position, ...rest }) => {
      return { ...rest, ...(calls[position]?.place as Place) };
    });
    const skips = skipped.map((each) => `${describePlace(each)}: ${each.tool}: ${each.message}`);
    if (report.cases + findings.length === 0) {
      const cause = "There is nothing to start from: no case is allowed or confirmed.";
      throw new Error([cause, ...skips].join("\n  "));
    }

    if (values.json) {
      printJson({ ...report, findings, skipped });
    } else {
      const format = files.every(isJsonFile) ? "json" : "yaml";
      for (const finding of findings) {
        print(
          `${describePlace(finding)}: ${finding.code}: ${finding.message}`,
          `  Mend: ${finding.mend}`,
          "  This case fails until it is mended:",
          "",
          ...caseLines(finding.case, format),
          "",
        );
      }
      const { cases: count, trials, untested } = report;
      print(
        ...(skips.length > 0 ? ["Not tried:", ...skips.map((line) => `  ${line}`)] : []),
        ...(untested.length > 0 ? [`No case to start from: ${untested.join(", ")}.`] : []),
        `${counted(findings.length, "hole")} found, in ${counted(trials, "trial")} from ${counted(count, "case")}.`,
        LIMITS_OF_PROBE,
      );
    }
    return findings.length > 0 ? EXIT.found : EXIT.ok;
  },
});
