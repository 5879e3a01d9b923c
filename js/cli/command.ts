// What a command is: its flags, which are also its help, and how it ends.
import { parseArgs } from "node:util";

export const EXIT = {
  /** It did what was asked, and found nothing wrong. */
  ok: 0,
  /** It found what it looks for: a lint error, a denied call, a failed case, a broken journal. */
  found: 1,
  /** It could not do what was asked. */
  unable: 2,
} as const;

export type ExitCode = (typeof EXIT)[keyof typeof EXIT];

/** A mistake on the command line. */
export class UsageError extends Error {}

export interface Flag {
  /** The name of its value in the help. A flag without one is a switch. */
  value?: string;
  help: string;
  multiple?: true;
}

export type Flags = Record<string, Flag>;

type ValueOf<Given extends Flag> = Given extends { multiple: true }
  ? string[]
  : Given extends { value: string }
    ? string
    : boolean;

export type Values<Given extends Flags> = { [Name in keyof Given]?: ValueOf<Given[Name]> } & {
  json?: boolean;
};

export interface Command<Given extends Flags = Flags> {
  summary: string;
  /** What may follow the command's name, one form a line. */
  usage: string[];
  /** The fewest and the most operands. */
  operands: [number, number];
  flags: Given;
  notes?: string;
  run(operands: string[], values: Values<Given>): Promise<ExitCode>;
}

/** Does nothing at run time. It lets TypeScript give `run` the types of the flags. */
export function defineCommand<const Given extends Flags>(command: Command<Given>): Command {
  return command as unknown as Command;
}

const COMMON_FLAGS: Flags = {
  json: { help: "Print JSON." },
  help: { help: "Print this help." },
};

export function parseCommand(command: Command, args: string[]) {
  const options = Object.entries({ ...command.flags, ...COMMON_FLAGS }).map(([name, flag]) => [
    name,
    { type: flag.value ? "string" : "boolean", multiple: flag.multiple ?? false },
  ]);
  try {
    return parseArgs({ args, options: Object.fromEntries(options), allowPositionals: true });
  } catch (error) {
    // Node's message ends with advice on operands that start with a dash, which seldom applies.
    throw new UsageError((error as Error).message.replace(/ To specify a positional.*/s, ""));
  }
}

/** Two columns, indented. */
export function helpTable(rows: [string, string][]): string {
  const width = Math.max(...rows.map(([left]) => left.length));
  return rows.map(([left, right]) => `  ${left.padEnd(width)}  ${right}`).join("\n");
}

export function helpOf(name: string, command: Command): string {
  const forms = command.usage.map((form) => `  callgate ${name} ${form}`.trimEnd());
  const flags = Object.entries({ ...command.flags, ...COMMON_FLAGS }).map(
    ([flag, { value = "", help }]): [string, string] => [`--${flag} ${value}`, help],
  );
  return [command.summary, `Usage:\n${forms.join("\n")}`, `Flags:\n${helpTable(flags)}`]
    .concat(command.notes ?? [])
    .join("\n\n");
}
