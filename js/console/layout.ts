// The documents: the frame around a staff page, the sign-in form and an error.
import { icon, LOGO, SCRIPT, STYLESHEET } from "./assets.js";
import { type Content, type Html, html } from "./html.js";
import { foreign, hiddenFields, postForm } from "./parts.js";
import { LANGUAGES, type Notice, type Page, type StaffView, type View } from "./view.js";
import { QUEUES, type Waiting } from "./waiting.js";
import type { Wording } from "./wording/en.js";

const SECTIONS = ["overview", ...QUEUES, "conversations", "journal", "erasure"] as const;

/** The notices that are shown as warnings, and not as successes. */
const WARNINGS: string[] = [
  "denied",
  "failed",
  "unknown",
  "lapsed",
  "late",
  "previewChanged",
  "askedAgain",
  "unchecked",
  "busy",
  "unsettled",
  "erasedUnsettled",
  "unscrubbed",
  "gone",
  "answerGone",
] satisfies Notice[];

function documentOf(view: View, title: string, body: Html): Html {
  return html`<!doctype html>
<html lang="${view.language}">
<head>
  <meta charset="utf-8">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <title>${title} · ${view.site.title}</title>
  <link rel="stylesheet" href="${view.link(STYLESHEET.path)}">
  <link rel="icon" href="${view.link(LOGO.path)}">
</head>
<body>${body}</body>
</html>`;
}

function brand(view: View): Html {
  return html`<a class="brand" href="${view.link("/")}">
    <img src="${view.link(LOGO.path)}" alt="" width="28" height="28">${view.site.title}
  </a>`;
}

function languageForm(view: View, back?: string): Html {
  const buttons = [...LANGUAGES]
    .filter(([tag]) => tag !== view.language)
    .map(
      ([tag, { languageName }]) =>
        html`<button class="plain" name="language" value="${tag}" lang="${tag}">${languageName}</button>`,
    );
  return postForm(view, "/language", back ? { back } : {}, buttons);
}

function navigation(view: StaffView, waiting: Waiting): Html {
  const current =
    view.path === "/conversation" ? "conversations" : view.path.split("/")[1] || "overview";
  const sections = SECTIONS.filter(
    (section) => section !== "conversations" || view.site.desk.keepsConversations,
  );
  const links = sections.map((section) => {
    const queue = QUEUES.find((name) => name === section);
    const backlog = queue && waiting[queue].count > 0 && waiting[queue];
    return html`<a href="${view.link(section === "overview" ? "/" : `/${section}`)}"
      ${section === current && html`aria-current="page"`}>
      ${icon(section)}<span>${view.words.sections[section]}</span>
      ${backlog && html`<span class="count">${view.count(backlog)}</span>`}
    </a>`;
  });
  return html`<nav class="sections" aria-label="${view.words.frame.navigation}">${links}</nav>`;
}

function personalSwitch(view: StaffView): Html {
  const { showPersonal, hidePersonal } = view.words.frame;
  const isShown = view.member.seesPersonal;
  const button = html`<button class="${isShown ? "revealed" : ""}">
    ${icon("eye")}${isShown ? hidePersonal : showPersonal}
  </button>`;
  return postForm(view, "/personal", { show: isShown ? "no" : "yes" }, button);
}

function notice({ query, words }: View): Content {
  const name = query.get("notice") ?? "";
  return (
    Object.hasOwn(words.notices, name) &&
    html`<p class="notice ${WARNINGS.includes(name) ? "warn" : "good"}" role="status">
      ${words.notices[name as Notice]}
    </p>`
  );
}

/** Only a page that is live, or that has a draft to keep, may run a script. */
export function hasScript({ isLive, content }: Page): boolean {
  return isLive === true || content.markup.includes("<textarea");
}

export function staffDocument(view: StaffView, page: Page, waiting: Waiting): Html {
  const { site, member, words } = view;
  const signOut = html`<button class="plain">${words.frame.signOut}</button>`;
  return documentOf(
    view,
    page.title,
    html`<a class="skip" href="#content">${words.frame.skip}</a>
    <div class="frame">
      <header>${brand(view)}${navigation(view, waiting)}</header>
      <main id="content">
        <div class="heading">
          <div><h1>${page.title}</h1>${page.lead && html`<p>${page.lead}</p>`}</div>
          ${page.isPersonal && personalSwitch(view)}
        </div>
        ${notice(view)}${page.content}
      </main>
      <footer>
        <p data-member="${member.name}"><strong><bdi>${member.name}</bdi></strong>${words.frame.timeZone(site.timeZone)}</p>
        <div class="account">${languageForm(view)}${!site.authenticate && postForm(view, "/sign-out", {}, signOut)}</div>
      </footer>
    </div>
    ${hasScript(page) && html`<script type="module" src="${view.link(SCRIPT.path)}"></script>`}`,
  );
}

export function signInDocument(
  view: View,
  state: {
    back: string;
    name?: string;
    problem?: "wrong" | "throttled" | "ended";
    unsent?: string;
  },
): Html {
  const words = view.words.signIn;
  const { back, name, problem, unsent } = state;
  return documentOf(
    view,
    words.title,
    html`<main class="lone">
      ${brand(view)}
      <form class="card" method="post" action="${view.link("/sign-in")}">
        <h1>${words.title}</h1>
        ${problem ? html`<p class="notice bad" role="alert">${words[problem]}</p>` : html`<p class="muted">${words.lead}</p>`}
        ${unsent && html`<p class="inset">${foreign(unsent)}</p>`}
        ${hiddenFields({ back })}
        <label>${words.name}
          <input name="name" value="${name}" autocomplete="username" maxlength="100" required>
        </label>
        <label>${words.password}
          <input name="password" type="password" autocomplete="current-password" required>
        </label>
        <button class="primary">${words.submit}</button>
      </form>
      ${languageForm(view, back)}
    </main>`,
  );
}

export function errorDocument(view: View, reason: keyof Wording["errors"]): Html {
  const [title = "", advice] = view.words.errors[reason];
  return documentOf(
    view,
    title,
    html`<main class="lone">
      ${brand(view)}
      <div class="card">
        <h1>${title}</h1>
        <p class="muted">${advice}</p>
        <a class="button" href="${view.link("/")}">${view.words.frame.home}</a>
      </div>
    </main>`,
  );
}
