// The console's one script, as text. Every page works without it.
import { CONSOLE_LIMITS } from "./limits.js";

/**
 * Keeps what is typed in a form that has a textarea, for the tab, until that form has succeeded. So a
 * draft outlasts another button, a reload and a new sign-in.
 */
const DRAFTS = `
const prefix = "callgate draft " + document.querySelector("[data-member]").dataset.member;
const submitted = sessionStorage.getItem(prefix);
const wasRedirected = performance.getEntriesByType("navigation")[0]?.redirectCount > 0;
if (submitted && wasRedirected && document.querySelector(".notice.good")) {
  sessionStorage.removeItem(submitted);
}
sessionStorage.removeItem(prefix);

for (const { form } of document.querySelectorAll("textarea")) {
  const data = new FormData(form);
  const ids = ["session", "callId", "item", "id"].map((name) => data.get(name));
  const key = [prefix, form.getAttribute("action"), ...ids].join(" ");
  const fields = [...form.querySelectorAll("textarea, input:not([type])")];
  const draft = JSON.parse(sessionStorage.getItem(key));
  if (draft) {
    fields.forEach((field, index) => (field.value = draft[index] ?? field.value));
    form.closest("details")?.setAttribute("open", "");
  }
  form.addEventListener("input", () => {
    sessionStorage.setItem(key, JSON.stringify(fields.map((field) => field.value)));
  });
  form.addEventListener("submit", () => sessionStorage.setItem(prefix, key));
}
document.querySelector("form[action$='/sign-out']")?.addEventListener("submit", () => {
  for (const key of Object.keys(sessionStorage).filter((each) => each.startsWith(prefix))) {
    sessionStorage.removeItem(key);
  }
});
`;

/**
 * Keeps a conversation up to date. The server draws and escapes the markup, of which only the items
 * that changed are replaced, so that a selection, an opened detail and a screen reader's place stay.
 */
const LIVE = `
const chat = document.getElementById("chat");
const stale = document.getElementById("stale");
const box = document.querySelector("#reply textarea");
const drawn = new WeakMap();

function update(list, fresh) {
  const items = [...fresh.children];
  items.forEach((item, index) => {
    const old = list.children[index];
    drawn.set(item, item.outerHTML);
    if (!old) {
      list.append(item);
    } else if (drawn.get(old) !== drawn.get(item)) {
      old.replaceWith(item);
    }
  });
  while (list.children.length > items.length) {
    list.lastElementChild.remove();
  }
}

async function refresh() {
  const signal = AbortSignal.timeout(${CONSOLE_LIMITS.refreshWaitMs});
  const response = await fetch(chat.dataset.source, { signal });
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  const wasAtEnd = chat.scrollHeight - chat.scrollTop - chat.clientHeight < 40;
  for (const id of ["lines", "standing"]) {
    update(document.getElementById(id), fresh.getElementById(id));
  }
  if (wasAtEnd) {
    chat.scrollTop = chat.scrollHeight;
  }
}

async function follow() {
  if (!document.hidden) {
    stale.hidden = await refresh().then(() => true, () => false);
  }
  setTimeout(follow, ${CONSOLE_LIMITS.refreshMs});
}

for (const item of document.querySelectorAll("#lines > *, #standing > *")) {
  drawn.set(item, item.outerHTML);
}
if (!chat.querySelector(":target")) {
  chat.scrollTop = chat.scrollHeight;
}
box?.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
    box.form.requestSubmit();
  }
});
setTimeout(follow, ${CONSOLE_LIMITS.refreshMs});
`;

export const SCRIPT_TEXT = `if (document.getElementById("chat")) {${LIVE}}\n${DRAFTS}`;
