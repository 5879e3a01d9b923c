// What a signed-in member of staff can read, and what their forms can do.
import { setReveal, signOut } from "./access.js";
import type { Html } from "./html.js";
import { answersPage, saveAnswer } from "./pages/answers.js";
import { answerVisitor, conversationPage, liveParts } from "./pages/conversation.js";
import { conversationsPage } from "./pages/conversations.js";
import { approvalsPage, decide, settle, unknownPage } from "./pages/decisions.js";
import { entryPage } from "./pages/entry.js";
import { erase, erasePage, erasurePage, findByAddress } from "./pages/erase.js";
import { exportJournal } from "./pages/export.js";
import { inboxPage, markHandled } from "./pages/inbox.js";
import { journalPage, verifyPage } from "./pages/journal.js";
import { overviewPage } from "./pages/overview.js";
import { retry, webhooksPage } from "./pages/webhooks.js";
import type { Page, Redirect, StaffView } from "./view.js";
import type { Waiting } from "./waiting.js";

type Render = (view: StaffView, waiting: Waiting) => Page | Promise<Page>;
type Action = (view: StaffView, form: URLSearchParams) => Promise<Redirect | Page | Response>;

/** The pages, by path. A GET never approves, settles or erases anything. */
export const PAGES = new Map<string, Render>([
  ["/", overviewPage],
  ["/inbox", inboxPage],
  ["/answers", answersPage],
  ["/conversations", conversationsPage],
  ["/conversation", conversationPage],
  ["/approvals", approvalsPage],
  ["/unknown", unknownPage],
  ["/webhooks", webhooksPage],
  ["/journal", journalPage],
  ["/journal/entry", entryPage],
  ["/journal/verify", verifyPage],
  ["/journal/erase", erasePage],
  ["/erasure", erasurePage],
]);

/** The pieces of HTML that the console's script fetches. */
export const FRAGMENTS = new Map<string, (view: StaffView) => Promise<Html>>([
  ["/conversation/live", liveParts],
]);

/** The forms' handlers, by path. A POST from another origin never reaches them. */
export const ACTIONS = new Map<string, Action>([
  ["/inbox", markHandled],
  ["/answers", saveAnswer],
  ["/conversation", answerVisitor],
  ["/approvals", decide],
  ["/unknown", settle],
  ["/webhooks", retry],
  ["/journal/export", exportJournal],
  ["/journal/erase", erase],
  ["/erasure", findByAddress],
  [
    "/personal",
    async ({ site, member }, form) => {
      await setReveal(site, member, form.get("show") === "yes");
      return {};
    },
  ],
  [
    "/sign-out",
    async ({ site, request, member }) => ({
      path: "/",
      headers: await signOut(site, request, member),
    }),
  ],
]);
