// The limits of `http` and `webhook` tools, and of notices to the team.
import { PERIODS } from "../../config/limits.js";

const SECOND = 1000;
const { minute, hour, day } = PERIODS;

export const ACTION_LIMITS = {
  /** Size of an `http` tool's response, on the wire and after decompression. */
  responseBytes: 4 << 20,
  /** The pauses between a webhook's attempts, which add up to about three days. */
  retryMs: [
    ...[1, 2, 5, 15].map((count) => count * SECOND),
    ...[1, 5, 30].map((count) => count * minute),
    ...[2, 5, 10, 14, 20, 20].map((count) => count * hour),
  ],
  /** The longest `Retry-After` that is honoured. */
  retryAfterMs: day,
  /** How often an instance looks for webhooks that have come due. */
  pollMs: 500,
  /** One instance's deliveries at once, for each tool, so a slow receiver holds up only its own. */
  deliveriesPerTool: 8,
  /** The deadline on one attempt at a notice to the team. */
  noticeMs: 30 * SECOND,
  /** A notice's one value, and all of a call's. Chat services refuse long messages. */
  noticeValueBytes: 3000,
  noticeDetailsBytes: 6000,
  /** How long a flush goes on taking up webhooks that come due meanwhile. */
  flushMs: minute,
  /** How long closing waits for deliveries under way. */
  closeMs: 2 * SECOND,
};
