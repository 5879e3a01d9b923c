// Keeps what the visitor wrote in the playground, through a reload and through Restore.
import fixtures from "./fixtures.yaml";
import manifest from "./manifest.yaml";

export const SAMPLE = { manifest, fixtures };

export type Draft = typeof SAMPLE;

const KEY = `callgate-playground:${location.pathname.replace(/index\.html$/, "")}`;
const MOST_DRAFTS = 10;

export const isSample = (draft: Draft) =>
  draft.manifest === manifest && draft.fixtures === fixtures;

function stored(): Draft[] | null {
  try {
    return JSON.parse(localStorage.getItem(KEY) ?? "null");
  } catch {
    return null;
  }
}

/** The draft on show, then those that were put aside, latest first. */
export let drafts = (stored() ?? [SAMPLE]) as [Draft, ...Draft[]];

/** Shows `shown`. Of the others, only the visitor's own are kept. */
export function keepDrafts(shown: Draft, others: Draft[]): void {
  drafts = [shown, ...others.filter((draft) => !isSample(draft)).slice(0, MOST_DRAFTS)];
  try {
    localStorage.setItem(KEY, JSON.stringify(drafts));
  } catch {
    // Storage is blocked or full, so the drafts last only as long as the page.
  }
}
