// The option `notify`: who is told of leads, handovers and calls that wait for staff.

interface ToolFilter {
  /**
   * The built-ins, and the tools that can wait for staff, that this receiver is told of. Default: all but
   * `unanswered` and `remember`.
   */
  tools?: readonly string[] | undefined;
}

export interface EmailOptions extends ToolFilter {
  /** Such as "smtps://user:password@mail.example.com". */
  smtp: string;
  /** Default: the URL's user, if that is an address. */
  to?: string | readonly string[] | undefined;
  /** Default: the URL's user if that is an address, or else the first recipient. */
  from?: string | undefined;
}

export interface ChatWebhookOptions extends ToolFilter {
  /** An incoming webhook of Slack, Teams or Mattermost. */
  url: string;
  /** Default `{ text: "{notice}" }`. */
  body?: object | undefined;
}

export interface NotifyOptions {
  /** Where staff open the console, for a link in each notice. A function is asked at each one. */
  consoleUrl?: string | (() => string | undefined) | undefined;
  /** Default "en". */
  language?: "en" | "fr" | undefined;
  email?: EmailOptions | readonly EmailOptions[] | undefined;
  webhook?: ChatWebhookOptions | readonly ChatWebhookOptions[] | undefined;
}
