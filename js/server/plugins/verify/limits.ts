import { PERIODS } from "../../config/limits.js";

const { minute, hour, day } = PERIODS;

/**
 * With 20 wrong tries a day, a guesser has one chance in 50,000 at an address each day. Many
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
};
