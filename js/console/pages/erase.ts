// Erasure of a person, after a page that says who was found and how much it will take.
import { FIXED } from "../../server/config/limits.js";
import { addressNeedle, type Needle } from "../../server/journal/needle.js";
import type { Person } from "../../server/journal/traces.js";
import type { AnswerRow } from "../../server/store/tables.js";
import { actOf } from "../acts.js";
import {
  addressesOf,
  type Candidate,
  candidateOf,
  type Findings,
  findCandidates,
  keyOf,
  withLinkedAddresses,
} from "../candidates.js";
import { type Content, type Html, html } from "../html.js";
import { badge, card, emptyState, foreign, hiddenFields } from "../parts.js";
import { callerLink, contactInset } from "../people.js";
import { type Page, PageError, type Query, type Redirect, type StaffView } from "../view.js";

function readPerson(kind: string | undefined, id: string | null | undefined): Person {
  if (!id || id.length > FIXED.nameLength || (kind !== "user" && kind !== "session")) {
    throw new PageError(400, "badRequest");
  }
  return kind === "user" ? { user: id } : { session: id };
}

/** The person whom the page's URL names. */
function subjectOf({ query }: StaffView): Person {
  const kind = query.has("user") ? "user" : "session";
  return readPerson(kind, query.get(kind));
}

/** The address, however it was pasted: with spaces around, from a link, or from the heading of a message. */
function readAddress(form: URLSearchParams): { address: string; needle: Needle | undefined } {
  const typed = (form.get("address") ?? "").slice(0, 2 * FIXED.nameLength).trim();
  const address = (/<([^<>]+)>$/.exec(typed)?.[1] ?? typed).replace(/^(mailto|tel):|[.,;]$/gi, "");
  return { address, needle: addressNeedle(address) };
}

/** The address is posted, so that it stays out of access logs and the browser's history. */
function addressForm(view: StaffView, address?: string): Html {
  const words = view.words.erase;
  return html`<search class="card">
    <form method="post" action="${view.link("/erasure")}">
      <label>${words.address}
        <input name="address" value="${address}" autocomplete="off" spellcheck="false" required>
      </label>
      <button class="${address === undefined && "primary"}">${words.find}</button>
    </form>
  </search>`;
}

function candidateCard(view: StaffView, candidate: Candidate, isChoice: boolean): Html {
  const words = view.words.erase;
  const { person, stored, contact, isLikely, excerpts } = candidate;
  // The id is encoded, since a form would change any line ends in it.
  const value = Buffer.from(keyOf(person)).toString("base64url");
  const choice = html`<label class="tick">
    <input type="checkbox" name="person" value="${value}" ${isLikely && "checked"}>${words.same}
  </label>`;

  return card({
    title: callerLink(view, person),
    mark: !isLikely && badge("warn", words.unlikely),
    facts: [
      words.sessions(stored.sessions),
      words.entries(stored.entries),
      words.rows(stored.rows),
      stored.lastAt !== undefined && html`${words.lastSeen} ${view.time(stored.lastAt)}`,
    ],
    body: [
      contactInset(view, contact, true),
      excerpts.length > 0 &&
        html`<section class="inset">
          <h3>${words.mentioned}</h3>${excerpts.map((text) => html`<p>${foreign(text)}</p>`)}
        </section>`,
      isChoice && choice,
    ],
  });
}

function answerCard(view: StaffView, { id, question, answer }: AnswerRow, isTicked: boolean): Html {
  const words = view.words.erase;
  return card({
    title: html`<bdi>${question}</bdi>`,
    mark: badge("warn", words.published),
    facts: [html`<a href="${view.link("/answers")}#${id}">${view.words.answers.change}</a>`],
    body: html`<p class="foreign">${answer}</p>
      <label class="tick">
        <input type="checkbox" name="answer" value="${id}" ${isTicked && "checked"}>${words.removeAnswer}
      </label>`,
  });
}

/** `subject` is erased whatever is ticked. `note` says what else the form will take. */
async function confirmation(
  view: StaffView,
  { candidates, unlisted, answers }: Findings,
  form: { subject?: Candidate; fields?: Query; note?: Content; needle?: Needle },
): Promise<Html> {
  const words = view.words.erase;
  const { subject, fields = {}, note, needle } = form;
  const others = candidates.filter(
    ({ person }) => !subject || keyOf(person) !== keyOf(subject.person),
  );
  const read = [subject, ...others].flatMap((candidate) => candidate?.contact?.callId ?? []);
  await view.site.desk.inbox.recordReading(read, actOf(view.member, "read"));

  return html`<form class="stack" method="post" action="${view.link("/journal/erase", subject?.person)}">
    ${hiddenFields(fields)}${subject && candidateCard(view, subject, false)}
    ${others.length > 0 && html`<p>${subject ? words.alike : words.found(others.length + unlisted)}</p>`}
    ${others.map((candidate) => candidateCard(view, candidate, true))}
    ${unlisted > 0 && html`<p class="muted">${words.unlisted(unlisted)}</p>`}
    ${answers.map((row) => answerCard(view, row, needle?.isIn(`${row.question}\n${row.answer}`) ?? false))}
    <section class="card">
      <p>${words.warning}</p>${note}
      <div class="buttons">
        <button class="danger">${words.confirm}</button>
        <a class="button" href="${view.link("/erasure")}">${words.cancel}</a>
      </div>
    </section>
  </form>`;
}

export function erasurePage(view: StaffView): Page {
  const { sections, erase: words } = view.words;
  return { title: sections.erasure, lead: words.lead, content: addressForm(view) };
}

async function findingsFor(view: StaffView, form: URLSearchParams): Promise<Html> {
  const { desk } = view.site;
  const words = view.words.erase;
  const { address, needle } = readAddress(form);
  if (!needle) {
    return html`<p class="notice warn" role="alert">${words.noAddress}</p>`;
  }
  await desk.journal.record(actOf(view.member, "sought"));
  const findings = await findCandidates(desk, await withLinkedAddresses(desk, address));
  if (findings.mentions + findings.answers.length === 0) {
    return emptyState(words.nothing);
  }
  return confirmation(view, findings, {
    fields: { address },
    needle,
    note: html`<p>${words.mentions}</p>`,
  });
}

/** Answers the form of the erasure page with those whose records hold the address. */
export async function findByAddress(view: StaffView, form: URLSearchParams): Promise<Page> {
  const content = html`${addressForm(view, form.get("address") ?? "")}${await findingsFor(view, form)}`;
  return { ...erasurePage(view), content };
}

/** The page behind an "Erase this person" link. It also lists visitors who gave the same address. */
export async function erasePage(view: StaffView): Promise<Page> {
  const { desk } = view.site;
  const named = subjectOf(view);
  const person = "session" in named ? await desk.journal.personOfSession(named.session) : named;
  const addresses = await addressesOf(desk, person);
  if (addresses.length > 0) {
    await desk.journal.record(actOf(view.member, "sought"));
  }
  const findings = await findCandidates(desk, addresses);
  const subject = await candidateOf(desk, person);
  return {
    title: view.words.erase.title,
    content: await confirmation(view, findings, { subject }),
  };
}

export async function erase(view: StaffView, form: URLSearchParams): Promise<Redirect> {
  const { needle: address } = readAddress(form);
  const ticked = form.getAll("person").map((value) => {
    const [, kind, id] = /^(\w+):(.*)$/s.exec(Buffer.from(value, "base64url").toString()) ?? [];
    return readPerson(kind, id);
  });
  const people = address ? ticked : [subjectOf(view), ...ticked];
  const removed = await view.site.desk.journal.erase({ people, address, by: view.member.name });
  for (const id of form.getAll("answer")) {
    const wasThere = await view.site.desk.answers.remove(id, actOf(view.member, "unpublished"));
    removed.rows += wasThere ? 1 : 0;
  }
  const erased = removed.unsettled ? "erasedUnsettled" : "erased";
  const notice = removed.entries + removed.rows > 0 ? erased : "gone";
  return { path: "/journal", notice: removed.scrubbed === false ? "unscrubbed" : notice };
}
