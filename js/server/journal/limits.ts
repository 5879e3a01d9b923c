// The limits of long reads and erasures. SQLite answers on the event loop, and a visitor's call
// needs several turns of it, so each step is kept to a few milliseconds.

export const JOURNAL_LIMITS = {
  /** Rows that one query looks at, and rows that one commit changes. */
  scanRows: 500,
  changeRows: 50,
  /** How long entries are masked and written out before other work is let in. */
  sliceMs: 3,
  /** Entries between two stored totals of the chart. */
  tallyEntries: 2000,
  /** How far counts go: of matching entries, and of those that must be read to be sure. */
  countedEntries: 10_000,
  countedTexts: 1000,
};
