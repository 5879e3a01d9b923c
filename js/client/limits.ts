// Every limit of the client. Those of the core, and of each tool, are in the manifest.

export const MINUTE_MS = 60_000;
export const DAY_MS = 24 * 60 * MINUTE_MS;

/** How long the endpoint has to answer, beyond the tool's own `timeoutMs`. */
export const ANSWER_MS = 30_000;
/** How long the model may send nothing. The relay gives up sooner, with a better message. */
export const SILENCE_MS = 125_000;
/** How often a page that is in view asks whether its member is still signed in. */
export const RECHECK_MS = 15_000;
/** The pauses before a request is sent again. Only routes that are safe to repeat are. */
export const RETRY_MS = [300, 1200];
/** The longest wait for a report to be sent, or for a newer manifest when a tool is unknown. */
export const BRIEF_WAIT_MS = 500;
/** How long to wait for another tab's lock. A page that is being reloaded needs a moment. */
export const LOCK_MS = 1000;
/** How long one tab's writes to storage may take to reach another. */
export const SPREAD_MS = 5000;

/** A waiting call is polled at intervals of a tenth of its age, within these bounds. */
export const POLL_MIN_MS = 400;
export const POLL_MAX_MS = 15_000;

/** Staff's messages are polled at a twentieth of the time since the last one, within these bounds. */
export const STAFF_POLL_MIN_MS = 3000;
export const STAFF_POLL_MAX_MS = 60_000;
/**
 * The most transcript entries sent to the endpoint at once, and the length of each. That is one
 * more than the endpoint keeps, so it can tell that a text was cut.
 */
export const SENT_ENTRIES = 200;
export const SENT_LENGTH = 8001;

/** How many answers to one card may be refused before the call itself is. */
export const CARD_ROUNDS = 10;

/** A changed preview cannot be confirmed for this long, so that a second tap does not accept it. */
export const READING_MS = 1200;

/** The latest calls whose receipts are kept, and the addresses kept of each one's result. */
export const NOTED_CALLS = 500;
export const CALL_LINKS = 300;

/** Reports kept while the endpoint is away, and the length of each text in one. */
export const QUEUED_REPORTS = 100;
export const REPORT_LENGTH = 4096;

/** The model is told the time again with any message that comes this long after it last was. */
export const MOMENT_MS = 300_000;
