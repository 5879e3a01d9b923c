// Signing in and out of the console.
import { randomBytes, timingSafeEqual } from "node:crypto";
import { expectOption } from "../server/config/check.js";
import { clientAddress, networkOf } from "../server/sessions/caller.js";
import type { SignInResult } from "../server/sessions/staff-sessions.js";
import { digestOf } from "../server/store/digest.js";
import { actOf } from "./acts.js";
import { cookieHeader, readCookie } from "./cookies.js";
import { CONSOLE_LIMITS } from "./limits.js";
import { isStaffName, type Site } from "./options.js";

const COOKIE = "callgate_console";

export interface Member {
  /** Identifies this sign-in. It cannot be used to sign in. */
  id: string;
  name: string;
  seesPersonal: boolean;
}

function passwordOf({ password, accounts = {} }: Site, name: string): string | undefined {
  return (password ?? (Object.hasOwn(accounts, name) ? accounts[name] : undefined))?.trim();
}

/** The password is part of the id, so changing or removing it ends its sessions. */
function sessionId(token: string, password: string): string {
  return digestOf(token, password);
}

/** A cookie is the name, which says whose password to use, and a random token. */
function newToken(name: string): string {
  return `${Buffer.from(name).toString("hex")}-${randomBytes(32).toString("base64url")}`;
}

async function signedIn(site: Site, request: Request): Promise<[string, string] | undefined> {
  if (site.authenticate) {
    const name = await site.authenticate(request);
    if (!name) {
      return undefined;
    }
    expectOption(isStaffName(name), "authenticate", "a function that gives a name or null");
    return [digestOf("staff", name), name];
  }

  const token = readCookie(request, COOKIE);
  const password = token && passwordOf(site, Buffer.from(token, "hex").toString());
  if (!password) {
    return undefined;
  }
  const id = sessionId(token, password);
  const name = await site.desk.signIns.nameOf(id);
  return name === undefined ? undefined : [id, name];
}

export async function memberOf(site: Site, request: Request): Promise<Member | undefined> {
  const [id, name] = (await signedIn(site, request)) ?? [];
  if (id === undefined || name === undefined) {
    return undefined;
  }
  return { id, name, seesPersonal: await site.desk.signIns.seesPersonal(id) };
}

function isSamePassword(given: string, expected: string): boolean {
  return timingSafeEqual(Buffer.from(digestOf(given)), Buffer.from(digestOf(expected)));
}

/** `headers` set the session's cookie. Send them only if the status is `signedIn`. */
export async function signIn(
  site: Site,
  request: Request,
  given: { name: string; password: string; address: string | undefined },
): Promise<SignInResult & { headers: Record<string, string> }> {
  const { signIns, trustProxy } = site.desk;
  const { signInFailures: limit, signInPeriodMs: periodMs, sessionMs: lifeMs } = CONSOLE_LIMITS;
  const network = networkOf(clientAddress(request, given.address, trustProxy));
  const failures = { name: `console failures ${digestOf(network)}`, periodMs, limit };

  const name = given.name.trim();
  const password = passwordOf(site, name) ?? "";
  const isRight =
    isSamePassword(given.password.trim(), password) && password !== "" && isStaffName(name);
  const token = newToken(name);
  const session = { id: sessionId(token, password), lifeMs, act: actOf({ name }, "signedIn") };
  const result = await signIns.admit(failures, isRight ? session : undefined);
  const headers = cookieHeader(site, request, { name: COOKIE, value: token, lifeMs });
  return { ...result, headers };
}

/** Answers the header that clears the cookie. */
export async function signOut(
  site: Site,
  request: Request,
  { id }: Member,
): Promise<Record<string, string>> {
  await site.desk.signIns.end(id);
  return cookieHeader(site, request, { name: COOKIE, value: "", lifeMs: 0 });
}

export function setReveal(site: Site, member: Member, isShown: boolean): Promise<void> {
  const reveal = { lifeMs: CONSOLE_LIMITS.revealMs, act: actOf(member, "revealed") };
  return site.desk.signIns.setReveal(member.id, isShown ? reveal : undefined);
}
