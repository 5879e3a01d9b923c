import { PERIODS } from "../../config/limits.js";

const { minute, hour, day } = PERIODS;

/**
 * With 25 wrong tries a day in all, a guesser has one chance in 40,000 at an address each day. Many
 * visitors can share one client address, so a caller's quotas are the larger.
 */
export const CODE_LIMITS = {
  digits: 6,
  lifeMs: 10 * minute,
  tries: 5,
  sentToAddress: [
    { name: "codes hour", periodMs: hour, limit: 5 },
    { name: "codes day", periodMs: day, limit: 10 },
  ],
  sentForCaller: [
    { name: "codes hour", periodMs: hour, limit: 20 },
    { name: "codes day", periodMs: day, limit: 50 },
  ],
  wrongForAddress: [{ name: "wrong codes", periodMs: day, limit: 20 }],
  wrongFromCaller: [{ name: "wrong codes", periodMs: day, limit: 40 }],
  /**
   * So that one stranger cannot lock an address's owner out: past the address's quotas, this many
   * callers a day still get one code and one try each.
   */
  spareCallers: 5,
};
