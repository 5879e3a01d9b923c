// One request to the console, with its language, and helpers that format for it.
import type { Member } from "./access.js";
import { readCookie } from "./cookies.js";
import { type Html, html } from "./html.js";
import type { Site } from "./options.js";
import { en, type Wording } from "./wording/en.js";
import { fr } from "./wording/fr.js";

export const LANGUAGE_COOKIE = "callgate_console_language";
export const LANGUAGES = new Map([
  ["en", en],
  ["fr", fr],
]);

export type Query = Record<string, string | number | undefined>;
export type Notice = keyof Wording["notices"];

export interface View {
  site: Site;
  request: Request;
  /** The path within the console, which starts with a slash. */
  path: string;
  query: URLSearchParams;
  language: string;
  words: Wording;
  /** The address of a page of the console. */
  link(path: string, query?: Query): string;
  time(at: number | string): Html;
  number(value: number): string;
  /** A count that may have stopped short, as "2,000+". */
  count(counted: { count: number; isPartial: boolean }): string;
}

/** The view of someone who is signed in. */
export interface StaffView extends View {
  member: Member;
}

/** Where the browser goes after a form. Without a `path`, back to the page that the form was on. */
export interface Redirect {
  notice?: Notice;
  path?: string;
  headers?: Record<string, string>;
}

export interface Page {
  title: string;
  /** A sentence under the title. */
  lead?: string;
  /** Whether the page offers to show personal data. */
  isPersonal?: boolean;
  /** Whether the script keeps the page up to date. */
  isLive?: boolean;
  content: Html;
}

/** A request that is answered with an error page. */
export class PageError extends Error {
  constructor(
    readonly status: number,
    readonly reason: keyof Wording["errors"],
  ) {
    super(reason);
  }
}

function withQuery(path: string, query: Query = {}): string {
  const given = Object.entries(query).filter(([, value]) => value !== undefined && value !== "");
  const text = String(new URLSearchParams(given.map(([name, value]) => [name, String(value)])));
  return text ? `${path}?${text}` : path;
}

/** The present page, to come back to after a form. */
export function currentPage({ path, query }: View): string {
  return withQuery(path, {
    ...Object.fromEntries(query),
    notice: undefined,
    first: undefined,
    changed: undefined,
  });
}

/** A whole number from an address or a form, or undefined if it is not given. */
export function readNumber(text: string | null): number | undefined {
  if (text && !/^\d{1,15}$/.test(text)) {
    throw new PageError(400, "badRequest");
  }
  return text ? Number(text) : undefined;
}

/** Browsers list the languages in order of preference. */
function languageOf(request: Request): string {
  const accepted = request.headers.get("accept-language")?.toLowerCase().split(",") ?? [];
  const wanted = [
    readCookie(request, LANGUAGE_COOKIE),
    ...accepted.map((tag) => tag.trim().split(/[-;]/)[0]),
  ];
  return wanted.find((tag) => LANGUAGES.has(tag ?? "")) ?? "en";
}

export function viewOf(site: Site, request: Request): View {
  const { pathname, searchParams } = new URL(request.url);
  const isInside = `${pathname}/`.startsWith(`${site.basePath}/`);
  const language = languageOf(request);
  const words = LANGUAGES.get(language) ?? en;
  const { timeZone } = site;
  const times = new Intl.DateTimeFormat(words.locale, {
    dateStyle: "medium",
    timeStyle: "medium",
    timeZone,
  });

  return {
    site,
    request,
    path: isInside ? pathname.slice(site.basePath.length) || "/" : "",
    query: searchParams,
    language,
    words,
    link: (path, query) => site.basePath + withQuery(path, query),
    time(at) {
      const date = new Date(at);
      return html`<time datetime="${date.toISOString()}">${times.format(date)}</time>`;
    },
    number: (value) => value.toLocaleString(words.locale),
    count: ({ count, isPartial }) => count.toLocaleString(words.locale) + (isPartial ? "+" : ""),
  };
}
