// The confirmation card: a form that edits a `CardStore`, and draws its preview and problems.
import type { CardSnapshot, CardStore } from "../../client/store/card.js";
import { ignore } from "../../client/waiting.js";
import { lastCore } from "../../core/load.js";
import { outlineOf } from "../../core/outline.js";
import type { Preview, Problem } from "../../core/types.js";
import type { Language } from "../../wording/language.js";
import lineStyles from "../../wording/lines.css";
import { renderLines } from "../../wording/lines.js";
import { formatPreview } from "../../wording/preview.js";
import { joinSentences } from "../../wording/problem-text.js";
import { type Labels, Wording } from "../../wording/tool.js";
import { button, element, icon, singleClick } from "../dom.js";
import { FINISHED_PAUSE_MS, TYPING_PAUSE_MS } from "../limits.js";
import cardStyles from "../styles/card.css";
import recordStyles from "../styles/records.css";
import { type BuilderOptions, FormBuilder } from "./builder.js";
import { askForCode } from "./code.js";
import { type Field, setText } from "./field.js";
import { readPiece } from "./piece.js";
import { mistakesIn, showProblems } from "./problems.js";
import type { CardRequest } from "./request.js";
import { hasUnion } from "./shape.js";

export { CardStore } from "../../client/store/card.js";

export const styles = [cardStyles, lineStyles, recordStyles];

/** Problems that are no fault of the values, so that another check may pass. */
const OUTAGE_CODES = ["unchecked", "lookup_failed"];

type Layout = Pick<BuilderOptions, "outline" | "unions">;

export interface CardOptions {
  store: CardStore<CardRequest>;
  layout: Layout;
  language: Language;
  labels: Labels | undefined;
  /** Aborted when the card leaves the page. */
  signal: AbortSignal;
}

/** What a form is drawn from. A request made by hand has no outline, so the core works one out. */
export async function layoutFor(request: CardRequest): Promise<Layout> {
  const outline = await (request.outline?.() ??
    outlineOf(await lastCore(), request.tool.inputSchema));
  // Few schemas have a union. If its code cannot be fetched, this card shows the branch that the
  // value is in, with no list of the others.
  return {
    outline,
    unions: hasUnion(outline) ? await import("./union.js").catch(ignore) : undefined,
  };
}

export class Card {
  readonly node: HTMLFormElement;
  readonly #store: CardStore<CardRequest>;
  readonly #wording: Wording;
  readonly #builder: FormBuilder;
  readonly #root: Field;
  readonly #preview = element("div", { class: "preview", part: "preview" });
  readonly #escalation = element("p", { class: "escalation", part: "escalation", dir: "auto" });
  readonly #status = element("p", { class: "status", part: "status", role: "status" });
  readonly #retryButton: HTMLButtonElement;
  readonly #confirmButton: HTMLButtonElement;
  /** The visitor has tried to confirm, so even the fields that they have not reached are marked. */
  #marksAll: boolean;
  #drawn: Partial<CardSnapshot> = {};

  constructor({ store, layout, language, labels, signal }: CardOptions) {
    const { tool, problems = [] } = store.request;
    const { text, preview, previewed, choices = {} } = store.snapshot;
    this.#store = store;
    this.#wording = new Wording(tool, language, labels);
    this.#marksAll = problems.length > 0;
    const isEdited = this.#withoutTyped(text) !== this.#withoutTyped(previewed);
    this.#builder = new FormBuilder({
      ...layout,
      askVisitor: tool.askVisitor ?? [],
      choices,
      firstChoices: store.request.choices ?? {},
      fold: preview?.lines.length ? { isOpen: isEdited } : undefined,
      wording: this.#wording,
      onChange: () => this.#edit(0),
    });
    this.#root = this.#builder.build(readPiece(text));

    const retry = () => {
      this.#confirmButton.focus();
      store.check();
    };
    this.#retryButton = button(
      { class: "secondary retry", part: "retry" },
      retry,
      language.say("chat.retry"),
    );
    const classes = tool.effect === "destructive" ? "primary danger" : "primary";
    this.#confirmButton = element(
      "button",
      { type: "submit", class: classes, part: "confirm" },
      language.say("card.confirm"),
    );
    this.node = this.#layOut(language);
    this.#listen();
    if (tool.builtin === "verify") {
      const intro = this.node.querySelector(".intro") as HTMLElement;
      askForCode(store, { root: this.#root, intro, confirmButton: this.#confirmButton }, language);
    }

    const unsubscribe = store.subscribe(() => this.#draw());
    signal.addEventListener("abort", unsubscribe);
    this.#draw();
    if (this.#root.read() !== text || mistakesIn(this.#root).length > 0) {
      // The form has filled something in, such as `false` for a required box.
      this.#edit(0);
    } else if (store.snapshot.status === "unchecked") {
      store.check();
    }
  }

  /** The first empty `askVisitor` field, or else the first. */
  get typedInput(): HTMLElement | undefined {
    const fields = this.#typedFields();
    return (fields.find((field) => field.read() === undefined) ?? fields[0])?.node;
  }

  #typedFields(): Field[] {
    return [...this.#root.children().values()].filter(({ place }) => place.isPrivate);
  }

  #isTyped(input: EventTarget | null): boolean {
    return this.#typedFields().some(({ node }) => node.contains(input as Node));
  }

  #layOut(language: Language): HTMLFormElement {
    const store = this.#store;
    const { text, preview } = store.snapshot;
    const isEmpty =
      !preview &&
      text.replace(/\s/g, "") === "{}" &&
      this.#root.children().size === 0 &&
      this.#root.place.shape.unions.length === 0;
    return element(
      "form",
      {
        part: "card",
        lang: language.tag,
        novalidate: true,
        tabindex: "-1",
        "aria-labelledby": "title",
      },
      element("h2", { id: "title", part: "title", dir: "auto" }, this.#wording.title()),
      store.request.tool.effect === "destructive"
        ? element("p", { class: "intro warning" }, icon("alert"), language.say("card.destructive"))
        : element("p", { class: "intro" }, language.say("card.intro")),
      isEmpty && element("p", { class: "intro" }, language.say("card.nothing")),
      this.#preview,
      this.#escalation,
      this.#root.node,
      element(
        "div",
        { class: "actions" },
        this.#status,
        this.#retryButton,
        button(
          { class: "secondary", part: "decline" },
          singleClick(() => store.decline()),
          language.say("card.decline"),
        ),
        this.#confirmButton,
      ),
    );
  }

  #listen(): void {
    // The second half of a double click belongs to the card that was here before.
    this.#confirmButton.addEventListener("click", (event) => {
      if (event.detail > 1) {
        event.preventDefault();
      }
    });
    this.node.addEventListener("input", ({ target }) => {
      const isPicked = (target as Element).matches("select, [type=radio], [type=checkbox]");
      this.#edit(isPicked ? 0 : this.#isTyped(target) ? FINISHED_PAUSE_MS : TYPING_PAUSE_MS);
    });
    // Leaving an `askVisitor` field checks it, after a short pause: a click may have begun, and the
    // verdict could move its target.
    this.node.addEventListener("change", ({ target }) => {
      if (this.#isTyped(target) && this.#store.snapshot.status === "checking") {
        this.#edit(TYPING_PAUSE_MS);
      }
    });
    this.node.addEventListener("submit", (event) => {
      event.preventDefault();
      this.#submit();
    });
  }

  #edit(pauseMs: number): void {
    this.#store.edit(this.#root.read() ?? "{}", { mistakes: mistakesIn(this.#root), pauseMs });
  }

  async #submit(): Promise<void> {
    const store = this.#store;
    this.#marksAll = true;
    // A date that is half typed raises no `input` event.
    if (mistakesIn(this.#root).length > 0 || (this.#root.read() ?? "{}") !== store.snapshot.text) {
      this.#edit(0);
    }
    const obstacle = await store.confirm(store.snapshot.preview, true);
    if (obstacle === "problems") {
      this.#showProblems()?.focus();
      this.node.querySelector(".problem:not(:empty)")?.scrollIntoView({ block: "nearest" });
    } else if (obstacle === "preview") {
      this.#preview.scrollIntoView({ block: "nearest" });
    }
  }

  #draw(): void {
    const { snapshot } = this.#store;
    const { status, problems, preview, news, choices, escalation = [] } = snapshot;
    const before = this.#drawn;
    const wording = this.#wording;
    this.#drawn = snapshot;

    if (preview?.id !== before.preview?.id || news !== before.news || !before.status) {
      this.#drawPreview(preview, news);
    }
    if (choices && before.status && choices !== before.choices) {
      this.#builder.offer(choices);
    }
    if (problems !== before.problems) {
      this.#showProblems();
    }
    const reasons = escalation.map(
      (rule) => wording.reason(rule) ?? wording.language.say("card.staff"),
    );
    setText(this.#escalation, joinSentences(reasons));

    const isStale =
      status !== "accepted" &&
      !this.#preview.hidden &&
      this.#withoutTyped(snapshot.text) !== this.#withoutTyped(snapshot.previewed);
    const stale = status === "checking" ? "card.updating" : "card.stale";
    const key = isStale ? stale : news && (`card.${news.cause}` as const);
    this.#preview.classList.toggle("stale", isStale);
    this.#preview.setAttribute("aria-busy", String(status === "checking"));
    this.#status.classList.toggle("news", !isStale);
    setText(this.#status, key ? wording.language.say(key) : "");
    this.#retryButton.hidden =
      status !== "refused" || !problems.some(({ code }) => OUTAGE_CODES.includes(code));

    // Not `disabled`: pressing it is how a visitor finds out what is still missing.
    const isGrey = status === "refused" || isStale || snapshot.isReading;
    this.#confirmButton.setAttribute("aria-disabled", String(isGrey));
  }

  /** Returns the first field that has a problem. */
  #showProblems(): Field | undefined {
    const { request, snapshot } = this.#store;
    // The call passed its check with these choices, so a value that is not among them has just gone.
    const pointers = Object.keys(request.choices ?? {}).map((key) => key.replace(/\/\*.*/, ""));
    const hasGone = ({ code, path }: Problem) =>
      code === "enum" && pointers.some((pointer) => `${path}/`.startsWith(`${pointer}/`));
    const problems = snapshot.problems.map((problem) =>
      hasGone(problem) ? { ...problem, code: "gone" } : problem,
    );
    return showProblems(this.#root, problems, this.#wording, this.#marksAll);
  }

  #drawPreview(preview: Preview | undefined, news: CardSnapshot["news"]): void {
    const { language } = this.#wording;
    const { links } = this.#store.request;
    const reader = { language: language.requested, origin: location.origin, links };
    const lines = preview ? formatPreview(preview, reader) : [];
    const comparison = news?.before?.lines[0] && {
      lines: formatPreview(news.before, reader),
      before: language.say("card.before"),
      now: language.say("card.now"),
    };
    const list = renderLines<HTMLElement>(element, lines, comparison);
    this.#preview.replaceChildren(list);
    this.#preview.hidden = !list.hasChildNodes();
  }

  /** The arguments less the `askVisitor` ones: a half-typed phone number outdates no preview. */
  #withoutTyped(text: string): string {
    const { askVisitor = [] } = this.#store.request.tool;
    const members = [...readPiece(text).children].filter(([name]) => !askVisitor.includes(name));
    return members.map(([name, piece]) => name + piece.text).join();
  }
}
