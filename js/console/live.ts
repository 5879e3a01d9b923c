// The console's one script, as text. It keeps a conversation up to date, and the page works without
// it. The server draws and escapes the markup, of which only the items that changed are replaced, so
// that a selection, an opened detail and a screen reader's place are kept.
import { CONSOLE_LIMITS } from "./limits.js";

export const LIVE_SCRIPT = `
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
