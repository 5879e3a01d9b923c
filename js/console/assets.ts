// The console's files. Their names change with their content, so browsers keep them for good.
import { digestOf } from "../server/store/digest.js";
import lines from "../wording/lines.css";
import { Html } from "./html.js";
import { SCRIPT_TEXT } from "./script.js";
import chat from "./styles/chat.css";
import content from "./styles/content.css";
import frame from "./styles/frame.css";
import tables from "./styles/tables.css";
import theme from "./styles/theme.css";

function asset(extension: string, type: string, text: string) {
  return { path: `/assets/${digestOf(text).slice(0, 12)}.${extension}`, type, text };
}

export const STYLESHEET = asset(
  "css",
  "text/css; charset=utf-8",
  theme + frame + content + tables + chat + lines,
);

export const SCRIPT = asset("js", "text/javascript; charset=utf-8", SCRIPT_TEXT);

export const LOGO = asset(
  "svg",
  "image/svg+xml",
  `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32">
    <rect width="32" height="32" rx="8" fill="#2f55d4"/>
    <path d="M9 24v-9a7 7 0 0 1 14 0v9M16 16v8" fill="none" stroke="#fff" stroke-width="3"
      stroke-linecap="round"/>
  </svg>`,
);

export const ASSETS = new Map([STYLESHEET, SCRIPT, LOGO].map((file) => [file.path, file]));

const ICONS = {
  overview: "M5 20v-8M12 20V4M19 20V9",
  inbox: "M3 13l3-8h12l3 8v6H3zM3 13h5l1.5 3h5l1.5-3h5",
  approvals: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18M8 12.5l3 3 5-6",
  unknown: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18M9.5 9.5a2.5 2.5 0 1 1 2.5 2.5v1.5M12 17v0",
  webhooks: "M21 3L3 10l7 4 4 7zM10 14l4-4",
  conversations: "M4 5h16v11H10l-4 4v-4H4z",
  journal: "M5 3h14v18H5zM9 8h6M9 12h6M9 16h3",
  erasure: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13M10 11v5M14 11v5",
  eye: "M2 12c5-9 15-9 20 0-5 9-15 9-20 0M12 9.5a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5",
};

export function icon(name: keyof typeof ICONS): Html {
  const path = `<path d="${ICONS[name]}"/>`;
  return new Html(`<svg class="icon" viewBox="0 0 24 24" aria-hidden="true">${path}</svg>`);
}
