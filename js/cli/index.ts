#!/usr/bin/env node
// The `callgate` command.
import { readFileSync } from "node:fs";
import { check } from "./check.js";
import {
  type Command,
  EXIT,
  type ExitCode,
  type Flags,
  helpOf,
  helpTable,
  parseCommand,
  UsageError,
  type Values,
} from "./command.js";
import { init } from "./init/command.js";
import { journalCommands } from "./journal.js";
import { lint } from "./lint/command.js";
import { escapeControls, print, printJson } from "./output.js";
import { probe } from "./probe.js";
import { serve } from "./serve/command.js";
import { test } from "./test/command.js";
import { tryMessage } from "./try/command.js";

const COMMANDS = new Map<string, Command>(
  Object.entries({ init, lint, check, try: tryMessage, test, probe, serve, ...journalCommands }),
);

function overview(group = ""): string {
  const rows = [...COMMANDS]
    .filter(([name]) => name.startsWith(group))
    .map(([name, { summary }]): [string, string] => [name, summary]);
  return [
    "Usage: callgate COMMAND [--help] [--json]",
    helpTable(rows),
    "Exit code 0: all is well. 1: the command found something wrong. 2: it could not run.",
  ].join("\n\n");
}

function version(): string {
  return JSON.parse(readFileSync(new URL("../package.json", import.meta.url), "utf8")).version;
}

function printHelp(text: string): ExitCode {
  print(...text.split("\n"));
  return EXIT.ok;
}

async function run(name: string, command: Command, args: string[]): Promise<ExitCode> {
  const { positionals, values } = parseCommand(command, args);
  if ("help" in values) {
    return printHelp(helpOf(name, command));
  }
  const [fewest, most] = command.operands;
  if (positionals.length < fewest) {
    const forms = command.usage.map((form) => `callgate ${name} ${form}`);
    throw new UsageError(`Expected: ${forms.join("\n  or: ")}`);
  }
  if (positionals.length > most) {
    throw new UsageError(`Unexpected operand "${positionals[most]}".`);
  }
  return command.run(positionals, values as Values<Flags>);
}

/** Answers a command line that names no command. */
function runWithout([first, second]: string[]): ExitCode {
  if (first === "--version") {
    return printHelp(version());
  }
  const [group, word] = first === "journal" ? [first, second] : ["", first];
  if (word === "--help") {
    return printHelp(overview(group));
  }
  const cause =
    word === undefined || word.startsWith("-") ? "Name a command" : `No command "${word}"`;
  throw new UsageError(`${cause}.\n\n${overview(group)}`);
}

async function main(given: string[]): Promise<ExitCode> {
  const words = given[0] === "help" ? [...given.slice(1), "--help"] : given;
  const args = words.map((word) => (word === "-h" ? "--help" : word));
  const length = args[0] === "journal" ? 2 : 1;
  const name = args.slice(0, length).join(" ");
  const command = COMMANDS.get(name);
  try {
    return command ? await run(name, command, args.slice(length)) : runWithout(args);
  } catch (error) {
    const message = error instanceof Error ? error.message || String(error) : String(error);
    if (args.includes("--json")) {
      printJson({ error: message, problems: (error as { problems?: unknown })?.problems });
    } else {
      const hint = command && error instanceof UsageError ? `\nSee "callgate ${name} --help".` : "";
      console.error(`callgate: ${message}${hint}`.split("\n").map(escapeControls).join("\n"));
    }
    return EXIT.unable;
  }
}

// A reader such as `head` may leave before the end.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") {
    console.error(`callgate: Cannot write the output: ${error.message}`);
  }
  process.exit(EXIT.unable);
});

const code = await main(process.argv.slice(2));
// The owner's handlers may hold connections open, so it does not wait for the event loop to empty.
process.stdout.write("", () => process.exit(code));
