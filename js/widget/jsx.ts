// Both elements, for React's JSX. It imports nothing of React's, so a program without React compiles.
import type { CallgateChat } from "./chat-element.js";
import type { CallgateConfirm } from "./confirm-element.js";

type Text = "endpoint" | "heading" | "notice" | "greeting" | "placeholder";
type Switch = "inline" | "open" | "no-webmcp";
type Property = "identity" | "options" | "client" | "handlers" | "labels";
type EventName = "ready" | "event" | "toggle" | "card";

type Listeners = { [Name in EventName as `oncallgate-${Name}`]?: (event: CustomEvent) => void };

/** Before React 19, only those that are text reach the element. */
export type ChatProps = { [Name in Text]?: string | undefined } & {
  [Name in Switch]?: boolean | undefined;
} & Partial<Pick<CallgateChat, Property>> &
  Listeners & { suggestions?: string | readonly string[]; worker?: boolean | string };

export type ConfirmProps = Partial<Pick<CallgateConfirm, "labels">> & Listeners;

/** What React lets any element take. */
interface Common<Element> {
  key?: string | number | bigint | null | undefined;
  ref?: { current: Element | null } | ((element: Element | null) => void) | null | undefined;
  id?: string | undefined;
  className?: string | undefined;
  lang?: string | undefined;
  dir?: string | undefined;
  slot?: string | undefined;
  hidden?: boolean | undefined;
  style?: object | undefined;
  suppressHydrationWarning?: boolean | undefined;
}

declare module "react" {
  namespace JSX {
    interface IntrinsicElements {
      "callgate-chat": Common<CallgateChat> & ChatProps;
      "callgate-confirm": Common<CallgateConfirm> & ConfirmProps;
    }
  }
}
