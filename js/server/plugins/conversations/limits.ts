// The fixed limits of kept conversations. Those that an owner can change are in `ServerLimits`.

export const CONVERSATION_LIMITS = {
  /** The latest lines that are kept of one session, and the latest journal entries shown with them. */
  lines: 1000,
  /** Lines in one request of a page. The client sends no more than this. */
  linesPerRequest: 200,
  /** Characters in one line. A visitor's or the model's is cut there, and staff's is refused. */
  lineLength: 8000,
  /** What a line counts for in a budget, beside its text. */
  rowBytes: 200,
  /** Conversations that one query of a list looks at. */
  scanRows: 100,
  /** How long after the last message a page goes on polling, once staff have answered. */
  lingerMs: 3_600_000,
  /** A user's latest conversations that a new session of theirs may continue. */
  earlierThreads: 5,
};
