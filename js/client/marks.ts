// A mark is a counter that shows when one tab's writes to `localStorage` have reached another.
// A lock can pass to another tab before that tab sees what the last holder stored, and it would then
// take the same turn again. So the holder stores a mark last, and names the mark in a second lock,
// which every tab sees at once.
import { SPREAD_MS } from "./limits.js";
import type { ClientStorage } from "./types.js";
import { sleep } from "./waiting.js";

const POLL_MS = 10;

/** Stores the next mark, and names it in a lock. Call it last, while holding the storage lock. */
export async function leaveMark(storage: ClientStorage, key: string): Promise<void> {
  const mark = Number(storage.getItem(key)) + 1;
  storage.setItem(key, String(mark));
  await new Promise((granted, refused) => {
    const hold = () => {
      granted(undefined);
      return sleep(SPREAD_MS);
    };
    navigator.locks.request(key + mark, { mode: "shared" }, hold).catch(refused);
  });
}

/** Waits until the last holder's mark is in storage. Call it first, once the lock is held. */
export async function awaitMark(storage: ClientStorage, key: string): Promise<void> {
  const isAhead = ({ name = "" }: LockInfo) =>
    name.startsWith(key) && Number(name.slice(key.length)) > Number(storage.getItem(key));
  while ((await navigator.locks.query()).held?.some(isAhead)) {
    await sleep(POLL_MS);
  }
}
