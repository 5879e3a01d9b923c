// callgate/widget: importing it defines <callgate-chat> and <callgate-confirm>. Where there is no
// DOM, as in server-side rendering, it defines nothing.
import { CallgateChat } from "./chat-element.js";
import { CallgateConfirm } from "./confirm-element.js";

export { english as englishMessages, type Messages } from "../wording/en.js";
export { addLanguage } from "../wording/language.js";
export type { LocalText } from "../wording/local-text.js";
export type { Labels, ToolLabels } from "../wording/tool.js";
export type { CardAnswer, CardRequest } from "./form/request.js";
export type { ChatProps, ConfirmProps } from "./jsx.js";
export { CallgateChat, CallgateConfirm };

declare global {
  interface HTMLElementTagNameMap {
    "callgate-chat": CallgateChat;
    "callgate-confirm": CallgateConfirm;
  }
}

if (globalThis.customElements && !customElements.get("callgate-chat")) {
  customElements.define("callgate-confirm", CallgateConfirm);
  customElements.define("callgate-chat", CallgateChat);
}
