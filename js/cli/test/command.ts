// callgate test
import type { Gate } from "../../core/gate.js";
import { parseJson } from "../../core/json.js";
import type { Place } from "../../server/config/files/source.js";
import type { JournalEntry } from "../../server/journal/types.js";
import { defineCommand, EXIT, type ExitCode, UsageError, type Values } from "../command.js";
import { readData, readFixtures } from "../files.js";
import {
  DATABASE_FLAG,
  PERIOD_FLAGS,
  RECORD_FLAGS,
  refuseFlags,
  SITE_FLAGS,
  wholeNumber,
} from "../flags.js";
import { withJournal } from "../journal.js";
import { counted, describeProblem, print, printJson } from "../output.js";
import { Reads } from "../reads.js";
import { readSite, type Site } from "../site.js";
import { type CaseResult, describeFailure, readCases, runCase } from "./cases.js";
import { describeCoverage, reportCoverage } from "./coverage.js";
import type { MessageCase, MessageCaseResult } from "./messages.js";
import { Replay } from "./replay.js";

const MODEL_FLAGS = {
  coverage: { help: "List the rules and conditions that no case made both true and false." },
  repeat: { value: "COUNT", help: "Say each message this many times, for a pass rate." },
  ...SITE_FLAGS,
  ...RECORD_FLAGS,
} as const;

const REPLAY_FLAGS = {
  ...DATABASE_FLAG,
  ...PERIOD_FLAGS,
  tool: { value: "NAME", multiple: true, help: "Replay only this tool's calls." },
  users: { value: "FILE", help: "Users by id, for rules that read more than user.id." },
  personal: { help: "Show arguments and whole messages, which may be personal." },
} as const;

const USERS = { type: "object", additionalProperties: { type: "object" } };

async function readUsers(file: string | undefined): Promise<Record<string, object>> {
  return file ? (await readData<Record<string, object>>(file, "users by id", USERS)).value : {};
}

function printReplay(replay: Replay): void {
  const { differences, undecided, replayed, skipped, assumed, anonymous } = replay;
  for (const { seq, at, tool, was, now, problems, arguments: text } of differences) {
    print(
      `#${seq} ${at} ${tool}: was ${was}, now ${now}`,
      ...(text === undefined ? [] : [`  arguments ${text}`]),
      ...problems.map((problem) => `  ${was === "deny" ? "was " : ""}${describeProblem(problem)}`),
    );
  }
  for (const { seq, at, tool, was, needs } of undecided) {
    print(`#${seq} ${at} ${tool}: was ${was}, not decided without ${needs.join(" and ")}`);
  }
  print(`${counted(replayed, "decision")} replayed, ${differences.length} would differ.`);
  if (undecided.length > 0) {
    print(
      `${undecided.length} could not be decided: the journal keeps no records.`,
      "Test those tools with cases, and replay the others with --tool.",
    );
  }
  if (skipped > 0) {
    print(`${skipped} skipped: erased, cut short, or refused for a cause outside the manifest.`);
  }
  if (assumed > 0) {
    print(`For ${assumed}, what reads the user is taken to answer as it did. See --users.`);
  }
  if (anonymous > 0) {
    print(`For ${anonymous}, perMinute and perDay count by session: the journal has no addresses.`);
  }
}

async function testJournal(gate: Gate, values: Values<typeof REPLAY_FLAGS>): Promise<ExitCode> {
  const { since, until, tool: tools, personal = false } = values;
  const replay = new Replay(gate, { users: await readUsers(values.users), personal });
  await withJournal(values.database, async (journal) => {
    // A misspelt name would replay nothing, and pass.
    for (const tool of tools ?? []) {
      if (!gate.tool(tool) && (await journal.search({ tool, limit: 1 })).length === 0) {
        throw new UsageError(`Neither the manifest nor the journal has the tool "${tool}".`);
      }
    }
    const [first] = await journal.search({ since, order: "oldest", limit: 1 });
    // Earlier calls are read too, because rules and limits count them.
    for await (const line of journal.export({ event: "call", until, personal: true })) {
      const entry = parseJson(line) as JournalEntry;
      const isInPeriod = first !== undefined && entry.seq >= first.seq;
      replay.add(entry, isInPeriod && (tools?.includes(entry.tool ?? "") ?? true));
    }
  });
  if (values.json) {
    printJson({ ...replay, undecided: replay.undecided.length > 0 ? replay.undecided : undefined });
  } else {
    printReplay(replay);
  }
  return replay.differences.length + replay.undecided.length > 0 ? EXIT.found : EXIT.ok;
}

async function testCases(
  site: Site,
  files: string[],
  values: Values<typeof MODEL_FLAGS>,
): Promise<ExitCode> {
  const { gate } = site;
  const runs = wholeNumber("--repeat", values.repeat ?? "1");
  if (runs === 0) {
    throw new UsageError("Expected --repeat to be at least 1.");
  }
  const show = values.json ? () => {} : print;
  const cases: (CaseResult | MessageCaseResult)[] = [];
  const messageCases: [MessageCase, Place][] = [];
  const reads = new Reads(site, await readFixtures(gate, values.records), "lookups");
  try {
    for (const { given, place } of await readCases(gate, files)) {
      if ("say" in given) {
        messageCases.push([given, place]);
      } else {
        const result = await runCase(reads, { ...given, coverage: values.coverage }, place);
        cases.push(result);
        show(...(result.passed ? [] : describeFailure(gate, result)));
      }
    }
  } finally {
    await reads.close();
  }

  if (messageCases.length > 0) {
    // Imported here, so that cases which need no model start quickly.
    const { withTrial } = await import("../try/setup.js");
    const { checkMessageCase, describeMessageCase, runMessageCase } = await import("./messages.js");
    await withTrial(site, values, async (trial) => {
      for (const [given, place] of messageCases) {
        checkMessageCase(trial.gate, given, place);
      }
      for (const [given, place] of messageCases) {
        const result = await runMessageCase(trial, given, place, runs);
        cases.push(result);
        show(...describeMessageCase(result));
      }
    });
  }

  const failed = cases.filter(({ passed }) => !passed).length;
  const verdicts = cases.flatMap((result) => ("verdict" in result ? result.verdict : []));
  const coverage = values.coverage ? reportCoverage(site, verdicts) : undefined;
  if (values.json) {
    printJson({ passed: cases.length - failed, failed, cases, coverage });
  }
  show(...(coverage ? describeCoverage(coverage) : []));
  show(`${counted(cases.length - failed, "case")} passed, ${failed} failed.`);
  return failed > 0 ? EXIT.found : EXIT.ok;
}

export const test = defineCommand({
  summary: "Check calls and messages against what you expect, or against the journal.",
  usage: ["MANIFEST CASES...", "MANIFEST --journal [DATABASE]"],
  operands: [1, Number.POSITIVE_INFINITY],
  flags: {
    ...MODEL_FLAGS,
    journal: { help: "Replay past calls, and list the decisions that would differ." },
    ...REPLAY_FLAGS,
  },
  notes:
    "CASES is a JSON or YAML list of { name, arguments, expect: allow | confirm | deny }. A case\n" +
    "may expect problems, rule, confirmBy, values and preview, and give title, audience, user, now,\n" +
    "calls, usage, stage, strict, records and history. A tool with no fixtures is really looked up.\n" +
    "{ say, name, arguments } or { say, expect: no_call } sends a message to the model, as try\n" +
    "does. No write runs. Exit code 1: a case fails, or a decision would differ or is undecided.",

  async run([manifest = "", ...files], values) {
    if (values.journal) {
      const forCases = ["coverage", "repeat", "handlers", "documents", "prompt", "records"];
      refuseFlags(values, forCases, "cases");
      if (files.length > (values.database === undefined ? 1 : 0)) {
        throw new UsageError("--journal takes one database, and no file of cases.");
      }
      const { gate } = await readSite(manifest, values);
      return testJournal(gate, { database: files[0], ...values });
    }
    refuseFlags(values, Object.keys(REPLAY_FLAGS), "--journal");
    if (files.length === 0) {
      throw new UsageError("Give a file of cases after the manifest, or --journal.");
    }
    return testCases(await readSite(manifest, values), files, values);
  },
});
