// Every limit of the server. Those of the core, and of each tool, are in the manifest.

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;

export const PERIODS = { minute: MINUTE, hour: HOUR, day: DAY };

/** What the `limits` option can change. A caller is a user, or else a client address. */
export interface ServerLimits {
  /** Size of a request's body. */
  bodyBytes: number;
  /** Sessions that one caller may open in a minute. */
  sessionsPerMinute: number;
  /** How many callers' limits those behind one proxy share, unless `trustProxy` is set. */
  callersPerProxy: number;
  /** How long a session lasts. */
  sessionMs: number;
  /** How long a visitor has to confirm. */
  confirmationMs: number;
  /** How long staff have to approve. */
  approvalMs: number;
  /** How long a write waits for others on the same record, before it is `busy`. */
  turnMs: number;
  /** Confirmations and approvals that one caller may ask for in an hour. */
  confirmationsPerHour: number;
  /** Repeats of a write that is still open, under new keys, that one caller may send in an hour. */
  repeatsPerHour: number;
  /** One caller's checks in a minute that look records up and lead to no card or run. */
  idleLookupsPerMinute: number;
  /** Refusals and browser reports journaled for one caller in an hour. The rest are counted. */
  refusalsPerHour: number;
  /** The same for the whole site, in a day. */
  siteRefusalsPerDay: number;
  /** How much is journaled of a refusal's arguments, and of each text in a browser report. */
  refusalBytes: number;
  /** How long staff hold a conversation after their last message. */
  staffSilenceMs: number;
  /** What is kept of conversations in a day, for one caller and for the whole site. */
  conversationBytesPerDay: number;
  siteConversationBytesPerDay: number;
  /** Size of a conversation sent to the relay. */
  modelBodyBytes: number;
  /** Model requests that one caller may make in a minute, in a day, and at once. */
  modelPerMinute: number;
  modelPerDay: number;
  modelConcurrency: number;
  /** Model requests for the whole site: in a day, and at once. */
  siteModelPerDay: number;
  siteModelConcurrency: number;
  /** Tokens in and out, for one caller in a day, and for the whole site in a day of UTC. */
  modelTokensPerDay: number;
  siteModelTokensPerDay: number;
  /** The same for one client address, while its visitors are anonymous or guests. */
  anonymousTokensPerDay: number;
  /** How long one model response may take, from request to last byte, and without a byte. */
  modelTimeoutMs: number;
  modelSilenceMs: number;
}

export const DEFAULT_LIMITS: ServerLimits = {
  bodyBytes: 4 << 20,
  sessionsPerMinute: 120,
  callersPerProxy: 100,
  sessionMs: DAY,
  confirmationMs: 30 * MINUTE,
  approvalMs: 7 * DAY,
  turnMs: 20_000,
  confirmationsPerHour: 500,
  repeatsPerHour: 2000,
  idleLookupsPerMinute: 120,
  refusalsPerHour: 500,
  siteRefusalsPerDay: 50_000,
  refusalBytes: 2048,
  staffSilenceMs: 15 * MINUTE,
  conversationBytesPerDay: 4 << 20,
  siteConversationBytesPerDay: 200 << 20,
  modelBodyBytes: 256 << 10,
  modelPerMinute: 60,
  modelPerDay: 1000,
  modelConcurrency: 16,
  siteModelPerDay: 10_000,
  siteModelConcurrency: 64,
  modelTokensPerDay: 2_000_000,
  siteModelTokensPerDay: 10_000_000,
  anonymousTokensPerDay: 500_000,
  modelTimeoutMs: 10 * MINUTE,
  modelSilenceMs: 90_000,
};

export const DEFAULT_RETENTION_DAYS = 90;

export const MODEL = {
  /** The default token cap, and those that are tried in turn if a server refuses it. */
  maxTokens: 16_000,
  smallerCaps: [4096, 1024],
  /** The part of the site's limits that anonymous callers can use, where others can sign in. */
  anonymousPart: 0.8,
  /** The pauses before each retry, and the longest `Retry-After` that a visitor is kept waiting. */
  retryMs: [500, 1000],
  longestRetryMs: 5000,
  /** How long a dead instance's request still counts as running, and the retry delay when too many are. */
  leaseMs: 6000,
  busyMs: 2000,
  /** For estimates: the text in a token, and the pace of a response that was cut short. */
  bytesPerToken: 4,
  tokensPerSecond: 100,
};

export const FIXED = {
  /** How long SQLite waits for another process's lock, and the pause between a write's tries. */
  sqliteBusyMs: 2000,
  sqliteRetryMs: 5,
  /** How long a checkpoint may block behind another process. */
  checkpointWaitMs: 25,
  /** How far apart the clocks of two instances may be, before one is taken to be wrong. */
  clockSkewMs: MINUTE,
  /** Upkeep ignores a jump of the clock this large, until the new time has held for this long. */
  clockLeapMs: 120 * DAY,
  clockDoubtMs: 7 * DAY,
  /** How long PostgreSQL has to accept a connection or answer a query. */
  postgresWaitMs: 10_000,
  /** Writes that share one commit. */
  writesPerCommit: 128,
  /** Nesting of a request's body. Arguments are text there, and have their own limit. */
  bodyDepth: 200,
  /** Time past a tool's `timeoutMs` for its instance to record the outcome, before others may. */
  outcomeGraceMs: 1000,
  /** In one instance: the writes that may wait for one record, and the records waited for. */
  waitersPerRecord: 100,
  awaitedRecords: 200,
  /** How often a write asks whether another instance has released its record. */
  holdPollMs: 40,
  /** How often overdue calls are marked, and how often old rows are deleted. */
  sweepMs: 5000,
  retentionSweepMs: HOUR,
  /** Wrong values typed on one card, and in a day against one record. */
  guessesPerCard: 5,
  guessesPerRecord: 20,
  /** How long an idle guest stays verified, and how often their activity is written down. */
  guestIdleMs: HOUR,
  guestRenewalMs: 5000,
  /** Rows changed in one step of a long job. */
  pageRows: 500,
  /** Entries that one search may return. */
  searchRows: 1000,
  /** How much is journaled of an exception. */
  errorBytes: 4096,
  /** Size of a refinement's message, a browser's reported one, or the reason that staff give. */
  messageBytes: 1000,
  /** Problems, and repairs, kept of one browser report, and repairs of each kind kept of a call. */
  journaledNotes: 10,
  /** The pause between tries to record an outcome while the database is away. */
  outcomeRetryMs: 500,
  /** The first and the longest pause between looks at a call that an MCP client waits for. */
  firstPollMs: 25,
  longestPollMs: 1000,
  /** The most recent facts that return to a conversation. */
  facts: 50,
  /** Length of a tool's name in a request, a user's id, an audience and a member of staff's name. */
  nameLength: 256,
};
