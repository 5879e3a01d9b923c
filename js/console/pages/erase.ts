// Erasure of one person, after a page that says what it will take.
import { FIXED } from "../../server/config/limits.js";
import { html } from "../html.js";
import { callerLink, postForm } from "../parts.js";
import { here, type Page, Refusal, type Sequel, type StaffView } from "../view.js";

/** The id comes back in the form's address, where no character of it is changed. */
function personOf({ query }: StaffView): { user: string } | { session: string } {
  const user = query.get("user");
  const id = user ?? query.get("session");
  if (!id || id.length > FIXED.nameLength) {
    throw new Refusal(400, "badRequest");
  }
  return user ? { user } : { session: id };
}

export function erasePage(view: StaffView): Page {
  const words = view.words.erase;
  const { user, session = "" } = personOf(view) as { user?: string; session?: string };
  const buttons = html`<button class="danger">${words.confirm}</button>
    <a class="button" href="${view.link("/journal")}">${words.cancel}</a>`;
  return {
    title: words.title,
    content: html`<section class="card">
      <h2>${callerLink(view, user, session)}</h2>
      <p>${words.warning}</p>
      ${postForm(view, here(view), {}, buttons)}
    </section>`,
  };
}

export async function erase(view: StaffView): Promise<Sequel> {
  await view.site.endpoint.journal.erase({ ...personOf(view), by: view.member.name });
  return { path: "/journal", notice: "erased" };
}
