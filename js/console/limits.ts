// Every limit of the console.
import { PERIODS } from "../server/config/limits.js";

export const CONSOLE_LIMITS = {
  passwordLength: 12,
  /** Wrong passwords from one client address, and the period in which they count. */
  signInFailures: 10,
  signInPeriodMs: 15 * PERIODS.minute,
  signInBytes: 8 << 10,
  sessionMs: 12 * PERIODS.hour,
  /** How long personal data shows after it was asked for. */
  revealMs: 15 * PERIODS.minute,
  /** Items on a page, and tools on the chart. */
  pageItems: 50,
  chartTools: 20,
  /** Journal entries that the chart counts before it lets other work in. */
  chartEntries: 10_000,
  /** How much of an entry's text a list shows. */
  previewBytes: 160,
};
