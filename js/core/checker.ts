// Gets a call into the core and its verdict out, by the cheapest way that the call allows.
import type { BoundGate } from "./bindings.js";
import { checkContext, contextText, nowOf, otherMembers } from "./context.js";
import { exact } from "./core.js";
import type { Fetcher } from "./fetcher.js";
import type { Handle } from "./handle.js";
import { sourceText } from "./json.js";
import type { ResolvedManifest } from "./manifest.js";
import type { Call, CheckContext, Known, Verdict } from "./types.js";
import { readVerdict, toVerdict, type VerdictData } from "./verdict.js";

/** A tool that one audience may call. */
interface Shortcut {
  index: number;
  needsContext: boolean;
  /** The verdict of a call with no problem and no repair. */
  passed: VerdictData;
}

/** Audiences are few. This only keeps a caller who invents them from filling the memory. */
const MAX_CACHED_AUDIENCES = 64;
/** More than any name with its known affixes. */
const MAX_NAME_LENGTH = 256;

function failedCheck(name: string, text: string, cause: unknown): Verdict {
  const reason = cause instanceof Error ? ` (${cause.name})` : "";
  const message = `The call could not be checked${reason}, so it was refused.`;
  const problems = [{ code: "check_failed", path: "", message }];
  return toVerdict(
    { decision: "deny", tool: name, run: "server", effect: "write", problems },
    text,
  );
}

export class Checker {
  readonly #handle: Handle<BoundGate>;
  readonly #limits: ResolvedManifest["limits"];
  readonly #shortcuts = new Map<string | undefined, Map<string, Shortcut>>();
  #lastAudience: string | undefined;
  #lastShortcuts: Map<string, Shortcut> | undefined;

  constructor(handle: Handle<BoundGate>, limits: ResolvedManifest["limits"]) {
    this.#handle = handle;
    this.#limits = limits;
  }

  check(call: Call, context: CheckContext | undefined, known?: Known, fetcher?: Fetcher): Verdict {
    const { core, owned: gate } = this.#handle;
    if (context !== undefined) {
      checkContext(context);
    }
    const name = typeof call?.name === "string" ? call.name : "";
    let text = call?.arguments;
    if (typeof text !== "string") {
      const { argumentBytes, depth } = this.#limits;
      try {
        text = text === undefined ? "" : sourceText(text, argumentBytes, depth);
      } catch (error) {
        return failedCheck(name, "", error);
      }
    }

    const shortcut = this.#shortcutsOf(context?.audience).get(name);
    const needsContext =
      shortcut?.needsContext || context?.usage || context?.proposed || context?.offset;
    let length = -1;
    let end = -1;
    let now = 0;
    let others = "";
    if (shortcut && needsContext) {
      others = otherMembers(context, known);
      now = nowOf(context, known);
      length = core.send(others ? `{${others.slice(1)}}\n${text}` : text);
      end = length < 0 ? length : core.append(length, context?.user ?? null);
    } else if (shortcut) {
      end = core.send(text);
    }
    if (!shortcut || end < 0) {
      return this.#checkInFull(name, text, contextText(context, known));
    }
    try {
      const { index } = shortcut;
      let replied: number;
      if (!needsContext) {
        replied = gate.checkInWindow(index, end, context?.stage === "confirmed", !!context?.strict);
      } else if (fetcher) {
        replied = this.#checkFetching(fetcher, index, length, end, now, !!others);
      } else {
        replied = gate.checkWithContextInWindow(index, length, end, now, !!others, false);
      }
      if (replied < 0) {
        return this.#checkInFull(name, text, contextText(context, known));
      }
      return replied ? readVerdict(core.receive(replied), text) : toVerdict(shortcut.passed, text);
    } catch (error) {
      core.recover();
      return failedCheck(name, text, error);
    }
  }

  /** Apart from `check`, whose variables would all cost more if a closure held them. */
  #checkFetching(fetcher: Fetcher, ...given: [number, number, number, number, boolean]): number {
    const { core, owned: gate } = this.#handle;
    return core.fetching(fetcher, () => gate.checkWithContextInWindow(...given, true));
  }

  #checkInFull(name: string, text: string, context: string): Verdict {
    const shortName = name.slice(0, MAX_NAME_LENGTH);
    // One unit past the limit is enough for the core to refuse the rest unread.
    const args = exact(text.slice(0, this.#limits.argumentBytes + 1));
    try {
      // A context can hold large records, and embind encodes text far more slowly than this.
      const bytes = new TextEncoder().encode(context);
      return readVerdict(
        this.#handle.run((gate) => gate.check(exact(shortName), args, bytes)),
        text,
      );
    } catch (error) {
      return failedCheck(shortName, text, error);
    }
  }

  #shortcutsOf(audience: string | undefined): Map<string, Shortcut> {
    if (this.#lastShortcuts === undefined || audience !== this.#lastAudience) {
      this.#lastShortcuts = this.#shortcuts.get(audience) ?? this.#findShortcuts(audience);
      this.#lastAudience = audience;
    }
    return this.#lastShortcuts;
  }

  #findShortcuts(audience: string | undefined): Map<string, Shortcut> {
    const found = this.#handle.ask<[number, boolean, VerdictData][]>((gate) =>
      gate.shortcuts(JSON.stringify({ audience })),
    );
    const shortcuts = new Map<string, Shortcut>();
    for (const [index, needsContext, { decision, tool, run, effect, confirmBy }] of found) {
      shortcuts.set(tool, {
        index,
        needsContext,
        passed: { decision, tool, run, effect, confirmBy },
      });
    }
    if (this.#shortcuts.size >= MAX_CACHED_AUDIENCES) {
      this.#shortcuts.clear();
    }
    this.#shortcuts.set(audience, shortcuts);
    return shortcuts;
  }
}
