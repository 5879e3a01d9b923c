// Which language an element is in, and when that changes.
import { Language, watchers } from "../wording/language.js";

/** Calls `watcher` when a language is added or the page changes its own, until `signal` aborts. */
export function watchLanguage(watcher: () => void, signal: AbortSignal): void {
  const observer = new MutationObserver(watcher);
  observer.observe(document.documentElement, { attributeFilter: ["lang"] });
  watchers.add(watcher);
  signal.addEventListener("abort", () => {
    observer.disconnect();
    watchers.delete(watcher);
  });
}

/** The language of the nearest `lang` attribute, through shadow roots, else the browser's. */
export function languageOf(node: Element): Language {
  const tag = node.closest("[lang]")?.getAttribute("lang");
  const root = node.getRootNode();
  if (!tag && root instanceof ShadowRoot) {
    return languageOf(root.host);
  }
  // A page that says only "en" leaves the region, and so the formats, to the visitor.
  const regional = navigator.languages.find((own) => own.startsWith(`${tag}-`));
  return new Language(regional ?? (tag || navigator.language));
}
