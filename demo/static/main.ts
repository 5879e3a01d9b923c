// The static demo. Its scenarios use callgate as any site would, through the package's public entries.
import { loadCore } from "callgate";
import { byId } from "./dom.js";
import { startLive } from "./live/live.js";
import type { Words } from "./text/en.js";
import { inEachLanguage, language, switchLanguage, words } from "./text/language.js";

/** The name of the package's file, which the build fills in and puts beside the page. */
declare const TARBALL: string;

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
    for (const widget of document.querySelectorAll("#chat, .verdict [theme]")) {
      widget.setAttribute("theme", theme);
    }
  });
}

inEachLanguage(translatePage);
byId("language").addEventListener("click", switchLanguage);
offerTheme();

Object.assign(byId("tarball"), { href: TARBALL, textContent: TARBALL });
byId("install").textContent = `npm install ./${TARBALL}`;

const { dataset } = document.querySelector("main") as HTMLElement;
try {
  const [{ startPlayground }] = await Promise.all([
    import("./playground/playground.js"),
    loadCore(),
  ]);
  await startPlayground();
  await startLive();
  dataset.state = "ready";
  // The browser scrolled to the address's section before those above it were filled in.
  document.querySelector(":target")?.scrollIntoView({ behavior: "instant" });
} catch (error) {
  inEachLanguage(() => {
    byId("failure").textContent = words.failure((error as Error).message);
  });
  byId("failure").hidden = false;
  dataset.state = "failed";
}
