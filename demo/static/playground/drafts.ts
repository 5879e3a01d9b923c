// Keeps what the visitor wrote in the playground. Each tab has its own draft, and all tabs share a
// list of drafts, in which a tab replaces only what it wrote itself.
import fixtures from "./fixtures.yaml";
import manifest from "./manifest.yaml";

export interface Draft {
  manifest: string;
  fixtures: string;
  /** By id, the values of the call's fields. `isSample` says that a button put them there. */
  call?: { fields: Record<string, string | boolean>; isSample: boolean } | undefined;
}

export const SAMPLE: Draft = { manifest, fixtures };

const KEY = `callgate-playground:${location.pathname.replace(/index\.html$/, "")}`;
const MOST_DRAFTS = 10;

const isSame = (one: Draft, other: Draft | undefined) =>
  one.manifest === other?.manifest && one.fixtures === other.fixtures;

type Area = "localStorage" | "sessionStorage";

/** What could not be stored, since storage is blocked or full. It lasts as long as the page. */
const unstored = new Map<Area, unknown>();

function read<Value>(area: Area): Value | undefined {
  try {
    return unstored.get(area) ?? JSON.parse(window[area].getItem(KEY) ?? "null") ?? undefined;
  } catch {
    return undefined;
  }
}

function write(area: Area, value: unknown): void {
  try {
    window[area].setItem(KEY, JSON.stringify(value));
    unstored.delete(area);
  } catch {
    unstored.set(area, value);
  }
}

const listed = () => read<Draft[]>("localStorage") ?? [];

/** `isOwn` says that this tab wrote it, and did not only open it. */
const ofTab = () => read<{ draft: Draft; isOwn: boolean }>("sessionStorage");

/** This tab's draft, or for a new tab the latest. */
export const openDraft = (): Draft => ofTab()?.draft ?? listed()[0] ?? SAMPLE;

/** The visitor's drafts other than `shown`, latest first. */
export function otherDrafts(shown: Draft): Draft[] {
  return listed().filter((draft) => !isSame(draft, shown) && !isSame(draft, SAMPLE));
}

/** Stores an edit of the draft on show. */
export function keepEdit(draft: Draft): void {
  const { draft: before = openDraft(), isOwn = false } = ofTab() ?? {};
  const others = otherDrafts(draft).filter((each) => !(isOwn && isSame(each, before)));
  write("sessionStorage", { draft, isOwn: isOwn || !isSame(draft, before) });
  write("localStorage", [draft, ...others.slice(0, MOST_DRAFTS)]);
}

/** Shows `draft` in place of the one on show, which is put last among the others. */
export function switchTo(draft: Draft, shown: Draft): void {
  const others = otherDrafts(draft).filter((each) => !isSame(each, shown));
  const aside = isSame(shown, SAMPLE) || isSame(shown, draft) ? [] : [shown];
  const kept = others.slice(0, MOST_DRAFTS - 1);
  // After Restore, the draft that was put aside is the first to come back.
  const list = isSame(draft, SAMPLE) ? [...aside, ...kept] : [...kept, ...aside];
  write("sessionStorage", { draft, isOwn: false });
  write("localStorage", [draft, ...list]);
}
