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
  /** The pause between two updates of the chart's totals. */
  totalsMs: PERIODS.minute,
  /** How often an open conversation's page is refreshed, and the timeout of each refresh. */
  refreshMs: 2000,
  refreshWaitMs: 15_000,
  /** Entries that a search looks at, unless it is asked to read the whole journal. */
  searchReach: 50_000,
  /** Addresses of one person that an erasure looks for. */
  addresses: 8,
  /** Excerpts that are shown of a visitor who only mentioned one of those addresses. */
  excerpts: 3,
  /** Work that has waited longer than this is pointed out. */
  overdueMs: 7 * PERIODS.day,
  /** Characters of an export that are sent together. */
  chunkLength: 64 << 10,
  /** How much of an entry's text a list shows. */
  previewBytes: 160,
};
