// Staff's answers to unanswered questions, which the search of documents then finds.

import { FIXED } from "../../server/config/limits.js";
import { DOCUMENT_LIMITS } from "../../server/plugins/documents/limits.js";
import { digestOf, randomId } from "../../server/store/digest.js";
import { actOf } from "../acts.js";
import { type Html, html } from "../html.js";
import { card, cardPage, pageWindow, postForm } from "../parts.js";
import {
  type Page,
  PageError,
  type Query,
  type Redirect,
  readNumber,
  type StaffView,
} from "../view.js";

export function searchesDocuments({ site }: StaffView): boolean {
  return site.desk.gate.manifest.tools.some(({ builtin }) => builtin === "documents");
}

/** The question is shown in a field, since what is published is what staff leave there. */
export function answerForm(view: StaffView, fields: Query, question: string, answer = ""): Html {
  const words = view.words.answers;
  const { questionLength, answerLength } = DOCUMENT_LIMITS;
  const controls = html`<label class="wide">${words.question}
      <input name="question" value="${question.slice(0, questionLength)}" maxlength="${questionLength}" required>
    </label>
    <label class="wide">${words.answer}
      <textarea name="answer" rows="3" maxlength="${answerLength}" required>${answer}</textarea>
    </label>
    <button class="primary">${words.publish}</button>`;
  return html`<details>
    <summary>${answer ? words.change : words.write}</summary>
    <p class="muted">${words.public}</p>
    ${postForm(view, "/answers", fields, controls)}
  </details>`;
}

export async function answersPage(view: StaffView): Promise<Page> {
  const words = view.words.answers;
  const rows = await view.site.desk.answers.list(pageWindow(view));
  const cards = rows.map(({ id, question, answer, written_by, created_at }) =>
    card({
      id,
      title: html`<bdi>${question}</bdi>`,
      facts: [view.time(created_at), html`<bdi>${written_by}</bdi>`],
      body: [
        html`<p class="foreign">${answer}</p>`,
        answerForm(view, { id }, question, answer),
        postForm(
          view,
          "/answers",
          { id },
          html`<button name="remove" value="yes">${words.remove}</button>`,
        ),
      ],
    }),
  );
  return { title: words.title, lead: words.lead, content: cardPage(view, cards, words.empty) };
}

export async function saveAnswer(view: StaffView, form: URLSearchParams): Promise<Redirect> {
  const { answers, inbox } = view.site.desk;
  const item = form.get("item");
  const through = readNumber(form.get("through")) ?? 0;
  // A new answer is named after its inbox item, so that publishing it again replaces it.
  const id =
    form.get("id")?.slice(0, FIXED.nameLength) || (item ? digestOf(item, through) : randomId());
  if (form.has("remove")) {
    const isRemoved = await answers.remove(id, actOf(view.member, "unpublished"));
    return { notice: isRemoved ? "unpublished" : "answerGone" };
  }
  const [question = "", answer = ""] = ["question", "answer"].map((name) =>
    form.get(name)?.replaceAll("\r\n", "\n").trim(),
  );
  const { questionLength, answerLength } = DOCUMENT_LIMITS;
  if (!question || !answer || question.length > questionLength || answer.length > answerLength) {
    throw new PageError(400, "badRequest");
  }
  await answers.save({ id, question, answer }, actOf(view.member, "published"));
  if (item) {
    await inbox.setHandled({ id: item, through, isHandled: true }, actOf(view.member, "handled"));
  }
  return { notice: "published" };
}
