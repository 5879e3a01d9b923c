// callgate journal list | export | verify | erase
import { createWriteStream } from "node:fs";
import { pipeline } from "node:stream/promises";
import type { Checkpoint, Journal, JournalEntry, JournalFilter } from "../server/journal/types.js";
import { defineCommand, EXIT, UsageError, type Values } from "./command.js";
import { DATABASE_FLAG, databaseOf, oneOf, PERIOD_FLAGS, wholeNumber } from "./flags.js";
import { counted, print, printJson, shorten } from "./output.js";

const FILTER_FLAGS = {
  tool: { value: "NAME", help: "Only this tool." },
  status: { value: "NAME", help: "Only this status, such as denied, done or unknown." },
  user: { value: "ID", help: "Only this user." },
  session: { value: "ID", help: "Only this session." },
  call: { value: "ID", help: "Only this call." },
  source: { value: "NAME", help: "server, or client for what browsers reported." },
  text: { value: "TEXT", help: "Only entries whose arguments, result or error contain it." },
  ...PERIOD_FLAGS,
  personal: { help: "Show personal values, which are otherwise masked." },
} as const;

/** Characters of an entry's details in a listing. */
const DETAIL_LENGTH = 100;

const LOGIN = process.env.USER || process.env.USERNAME || "the command line";

export async function withJournal<Result>(
  database: string | undefined,
  use: (journal: Journal) => Promise<Result>,
): Promise<Result> {
  // Imported here, so that the commands that need no database start quickly.
  const { openJournal } = await import("../server/journal/journal.js");
  const journal = await openJournal({ database: databaseOf(database) });
  try {
    return await use(journal);
  } finally {
    await journal.close();
  }
}

/** The filter that the flags describe. A wrong value is refused later, by the journal. */
function filterOf(values: Values<typeof FILTER_FLAGS>): JournalFilter {
  const { tool, status, user, session, call, source, text, since, until, personal } = values;
  const filter = { tool, status, user, session, source, text, since, until, personal };
  return { ...filter, callId: call } as JournalFilter;
}

function cellsOf(entry: JournalEntry): string[] {
  const { seq, at, event, source, status, tool, user, session, problems, count } = entry;
  const codes = problems?.map(({ code }) => `[${code}] `).join("") ?? "";
  const content = entry.erased ? "(erased)" : (entry.arguments ?? entry.reason ?? count ?? "");
  return [
    String(seq),
    at.replace(/\.\d+/, ""),
    [event !== "call" && event, status, source === "client" && "(client)"]
      .filter(Boolean)
      .join(" "),
    tool ?? "-",
    user ?? "-",
    session ?? "-",
    shorten(`${codes}${content}`.replace(/\s+/g, " "), DETAIL_LENGTH),
  ];
}

function tableOf(entries: JournalEntry[]): string[] {
  const header = ["SEQ", "TIME", "STATUS", "TOOL", "USER", "SESSION", "DETAILS"];
  const rows = [header, ...entries.map(cellsOf)];
  const widths = header.map((_, column) =>
    Math.max(...rows.map((row) => row[column]?.length ?? 0)),
  );
  const line = (row: string[]) => row.map((cell, column) => cell.padEnd(widths[column] ?? 0));
  return rows.map((row) => line(row).join("  ").trimEnd());
}

const list = defineCommand({
  summary: "List the journal's entries, newest first.",
  usage: [""],
  operands: [0, 0],
  flags: {
    ...DATABASE_FLAG,
    ...FILTER_FLAGS,
    limit: { value: "COUNT", help: "How many. Default 50, and at most 1,000." },
    before: { value: "SEQ", help: "Only entries before this one, for the next page." },
  },
  async run(_operands, values) {
    const limit = wholeNumber("--limit", values.limit ?? "50");
    const cursor = values.before === undefined ? undefined : wholeNumber("--before", values.before);
    const entries = await withJournal(values.database, (journal) =>
      journal.search({ ...filterOf(values), limit, cursor }),
    );
    if (values.json) {
      printJson(entries);
    } else {
      print(...(entries.length > 0 ? tableOf(entries) : ["No entries."]));
    }
    return EXIT.ok;
  },
});

const exportEntries = defineCommand({
  summary: "Write the journal's entries, oldest first, as JSON lines or CSV.",
  usage: [""],
  operands: [0, 0],
  flags: {
    ...DATABASE_FLAG,
    ...FILTER_FLAGS,
    format: { value: "NAME", help: "jsonl or csv. Default: csv for a .csv file, else jsonl." },
    output: { value: "FILE", help: "A new file to write. Default: the standard output." },
  },
  async run(_operands, values) {
    const { output, json } = values;
    const usual = /\.csv$/i.test(output ?? "") ? "csv" : "jsonl";
    const format = oneOf("--format", values.format ?? usual, ["jsonl", "csv"] as const);
    if (json && format === "csv") {
      throw new UsageError("--json and CSV cannot go together.");
    }
    await withJournal(values.database, async (journal) => {
      // A mistaken filter must fail before it leaves an empty file behind.
      await journal.search({ ...filterOf(values), limit: 1 });
      const lines = journal.export({ ...filterOf(values), format });
      if (output !== undefined) {
        await pipeline(lines, createWriteStream(output, { flags: "wx", mode: 0o600 }));
      } else if (process.stdout.isTTY) {
        for await (const line of lines) {
          print(line.trimEnd());
        }
      } else {
        await pipeline(lines, process.stdout, { end: false });
      }
    });
    return EXIT.ok;
  },
});

function readCheckpoint(text: string): Checkpoint {
  const [, seq, hash] = /^(\d+):(\S+)$/.exec(text) ?? [];
  if (hash === undefined) {
    throw new UsageError(`Expected --checkpoint to be SEQ:HASH, got "${text}".`);
  }
  return { seq: Number(seq), hash };
}

const verify = defineCommand({
  summary: "Check that no entry of the journal was changed or removed.",
  usage: [""],
  operands: [0, 0],
  flags: {
    ...DATABASE_FLAG,
    checkpoint: {
      value: "SEQ:HASH",
      help: "What an earlier run printed. It shows if the last entries were removed.",
    },
  },
  notes: "Exit code 1: the journal does not verify.",
  async run(_operands, values) {
    const given = values.checkpoint;
    const checkpoint = given === undefined ? undefined : readCheckpoint(given);
    const found = await withJournal(values.database, (journal) => journal.verify({ checkpoint }));
    if (values.json) {
      printJson(found);
    } else if (found.valid) {
      print(
        `The journal is intact: ${counted(found.entries, "entry", "entries")}.`,
        `Checkpoint, to keep elsewhere: ${found.checkpoint.seq}:${found.checkpoint.hash}`,
      );
    } else {
      print(`The journal is broken at entry ${found.seq}. ${found.message}`);
    }
    return found.valid ? EXIT.ok : EXIT.found;
  },
});

const erase = defineCommand({
  summary: "Erase one person's data for good. The journal still verifies.",
  usage: ["--user ID", "--session ID"],
  operands: [0, 0],
  flags: {
    ...DATABASE_FLAG,
    user: { value: "ID", help: "A signed-in person." },
    session: { value: "ID", help: "An anonymous visitor's session." },
    by: { value: "NAME", help: "Who erases, for the journal. Default: your login." },
  },
  notes: "Exit code 1: there was nothing to erase.",
  async run(_operands, { database, user, session, by = LOGIN, json }) {
    if ((user === undefined) === (session === undefined)) {
      throw new UsageError("Give either --user or --session.");
    }
    const person = user === undefined ? { session: session ?? "" } : { user };
    const removed = await withJournal(database, (journal) => journal.erase({ ...person, by }));
    const isFound = removed.entries + removed.rows > 0;
    if (json) {
      printJson(removed);
    } else if (isFound) {
      const entries = counted(removed.entries, "journal entry", "journal entries");
      print(`Erased ${entries} and ${counted(removed.rows, "other record")}.`);
      if (removed.unsettled) {
        const writes = counted(removed.unsettled, "write");
        print(
          `Kept ${writes} with no known outcome, and with nothing personal. Staff must settle.`,
        );
      }
      if (removed.scrubbed === false) {
        print(
          "Another program is reading the database, so the text is still in its files.",
          "A running endpoint clears it when that read ends. If none runs, erase again then.",
        );
      }
    } else {
      print(`Nothing is stored for ${user ?? session}.`);
    }
    return isFound ? EXIT.ok : EXIT.found;
  },
});

export const journalCommands = {
  "journal list": list,
  "journal export": exportEntries,
  "journal verify": verify,
  "journal erase": erase,
};
