// The static demo. It uses callgate as any site would, through the package's public entries.
import { byId } from "./dom.js";
import { startLive } from "./live/live.js";
import { startPlayground } from "./playground/playground.js";
import type { Words } from "./text/en.js";
import { inEachLanguage, language, switchLanguage, words } from "./text/language.js";

function translatePage(): void {
  const say = (key: string | undefined) => words.page[key as keyof Words["page"]];
  document.documentElement.lang = language;
  document.title = `callgate · ${words.page.asks} ${words.page.decides}`;
  for (const node of document.querySelectorAll<HTMLElement>("[data-text]")) {
    node.textContent = say(node.dataset.text);
  }
  for (const node of document.querySelectorAll<HTMLElement>("[data-label]")) {
    node.setAttribute("aria-label", say(node.dataset.label));
  }
  byId("language").textContent = words.otherLanguage;
  byId("language").lang = language === "en" ? "fr" : "en";
}

/** The page follows the system until the visitor chooses. */
function offerTheme(): void {
  const toggle = byId("theme");
  toggle.ariaPressed = String(matchMedia("(prefers-color-scheme: dark)").matches);
  toggle.addEventListener("click", () => {
    const theme = toggle.ariaPressed === "true" ? "light" : "dark";
    toggle.ariaPressed = String(theme === "dark");
    document.documentElement.dataset.theme = theme;
    byId("chat").setAttribute("theme", theme);
  });
}

inEachLanguage(translatePage);
byId("language").addEventListener("click", switchLanguage);
offerTheme();

try {
  await startLive();
  await startPlayground();
} catch (error) {
  const failure = byId("failure");
  inEachLanguage(() => {
    failure.textContent = words.failure((error as Error).message);
  });
  failure.hidden = false;
}
