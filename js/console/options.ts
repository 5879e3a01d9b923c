// The options of createConsole, and their checks.
import { refuseUnknownKeys } from "../core/options.js";
import { expectOption, isObject } from "../server/config/check.js";
import { FIXED } from "../server/config/limits.js";
import { type Desk, deskOf } from "../server/desk.js";
import type { Endpoint } from "../server/types.js";
import type { Labels } from "../wording/tool.js";
import { CONSOLE_LIMITS } from "./limits.js";

/** Give exactly one of `password`, `accounts` and `authenticate`. */
export interface ConsoleOptions {
  endpoint: Endpoint;
  /** One password for all staff, who each type a name of their choice for the journal. */
  password?: string;
  /** A password for each name. */
  accounts?: Record<string, string | undefined>;
  /** Your site's own sign-in: the person's name if they are staff. It must not read the body. */
  authenticate?: (
    request: Request,
  ) => string | null | undefined | Promise<string | null | undefined>;
  /** The path under which the pages are served. Default "/console". */
  basePath?: string;
  /** The name at the top of each page. Default "callgate". */
  title?: string;
  /** The zone that times are shown in, such as "Europe/Paris". Default: the server's. */
  timeZone?: string;
  /** The widget's `labels`, so that staff read a call in the visitor's words. */
  labels?: Labels;
}

/** What the parts of one console share. */
export interface Site extends ConsoleOptions {
  desk: Desk;
  basePath: string;
  title: string;
  timeZone: string;
}

const CREDENTIALS = ["password", "accounts", "authenticate"] as const;
const KEYS = ["endpoint", ...CREDENTIALS, "basePath", "title", "timeZone", "labels"];

export function isStaffName(name: unknown): name is string {
  return typeof name === "string" && name.trim() !== "" && name.length <= FIXED.nameLength;
}

function checkPassword(password: unknown, name: string): void {
  const { passwordLength } = CONSOLE_LIMITS;
  const isValid = typeof password === "string" && password.trim().length >= passwordLength;
  expectOption(isValid, name, `text of at least ${passwordLength} characters`);
}

function checkCredential(options: ConsoleOptions): void {
  const { password, accounts, authenticate } = options;
  if (CREDENTIALS.filter((name) => options[name] !== undefined).length !== 1) {
    throw new TypeError(
      "The console needs exactly one credential: `password`, `accounts` or `authenticate`.",
    );
  }
  if (authenticate !== undefined) {
    expectOption(typeof authenticate === "function", "authenticate", "a function");
  } else if (accounts === undefined) {
    checkPassword(password, "password");
  } else {
    const names = isObject(accounts) ? Object.keys(accounts) : [];
    expectOption(names.length > 0 && names.every(isStaffName), "accounts", "passwords by name");
    for (const name of names) {
      checkPassword(accounts[name], `accounts.${name}`);
    }
  }
}

function resolveTimeZone(timeZone: string | undefined): string {
  try {
    return new Intl.DateTimeFormat("en", { timeZone }).resolvedOptions().timeZone;
  } catch {
    throw new TypeError('Expected `timeZone` to be a name such as "Europe/Paris".');
  }
}

export function siteOf(options: ConsoleOptions): Site {
  expectOption(isObject(options), "options", "an object such as { endpoint, password }");
  refuseUnknownKeys("the options of createConsole", options, KEYS);
  checkCredential(options);

  const { basePath = "/console", title = "callgate" } = options;
  expectOption(/^(\/[\w.~-]+)*\/?$/.test(basePath), "basePath", 'a path such as "/console"');
  expectOption(typeof title === "string" && title !== "", "title", "text");
  expectOption(isObject(options.labels ?? {}), "labels", "labels by tool name");
  return {
    ...options,
    desk: deskOf(options.endpoint),
    basePath: basePath.replace(/\/$/, ""),
    title,
    timeZone: resolveTimeZone(options.timeZone),
  };
}
