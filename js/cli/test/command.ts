// callgate test
import type { Gate } from "../../core/gate.js";
import { parseJson } from "../../core/json.js";
import type { JournalEntry } from "../../server/journal/types.js";
import { defineCommand, EXIT, type ExitCode, UsageError, type Values } from "../command.js";
import { readData, readGate } from "../files.js";
import { DATABASE_FLAG, PERIOD_FLAGS, refuseFlags } from "../flags.js";
import { withJournal } from "../journal.js";
import { counted, describeProblem, print, printJson } from "../output.js";
import { type CaseResult, describeResults, runCases } from "./cases.js";
import { Replay } from "./replay.js";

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

function printReplay({ differences, replayed, skipped, assumed, anonymous }: Replay): void {
  for (const { seq, at, tool, was, now, problems, arguments: text } of differences) {
    print(
      `#${seq} ${at} ${tool}: was ${was}, now ${now}`,
      ...(text === undefined ? [] : [`  arguments ${text}`]),
      ...problems.map((problem) => `  ${was === "deny" ? "was " : ""}${describeProblem(problem)}`),
    );
  }
  print(`${counted(replayed, "decision")} replayed, ${differences.length} would differ.`);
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
    printJson(replay);
  } else {
    printReplay(replay);
  }
  return replay.differences.length > 0 ? EXIT.found : EXIT.ok;
}

async function testCases(gate: Gate, files: string[], json?: boolean): Promise<ExitCode> {
  let cases: CaseResult[] = [];
  for (const file of files) {
    cases = cases.concat(await runCases(gate, file));
  }
  const failed = cases.filter(({ passed }) => !passed).length;
  if (json) {
    printJson({ passed: cases.length - failed, failed, cases });
  } else {
    for (const line of describeResults(cases)) {
      print(line);
    }
  }
  return failed > 0 ? EXIT.found : EXIT.ok;
}

export const test = defineCommand({
  summary: "Check calls against the decisions you expect, or against the journal's.",
  usage: ["MANIFEST CASES...", "MANIFEST --journal [DATABASE]"],
  operands: [1, Number.POSITIVE_INFINITY],
  flags: {
    journal: { help: "Replay past calls, and list the decisions that would differ." },
    ...REPLAY_FLAGS,
  },
  notes:
    "CASES is a JSON or YAML list of { name, arguments, expect: allow | confirm | deny }. A case\n" +
    "may add title, problems, confirmBy, audience, user, now, calls, usage, stage and strict.\n" +
    "Nothing is run. Exit code 1: a case fails, or a decision would differ.",

  async run([manifest = "", ...files], values) {
    if (values.journal) {
      if (files.length > (values.database === undefined ? 1 : 0)) {
        throw new UsageError("--journal takes one database, and no file of cases.");
      }
      return testJournal(await readGate(manifest), { database: files[0], ...values });
    }
    refuseFlags(values, Object.keys(REPLAY_FLAGS), "--journal");
    if (files.length === 0) {
      throw new UsageError("Give a file of cases after the manifest, or --journal.");
    }
    return testCases(await readGate(manifest), files, values.json);
  },
});
