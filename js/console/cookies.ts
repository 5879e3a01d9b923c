import type { Site } from "./options.js";

/** The console's values need no decoding. */
export function readCookie(request: Request, name: string): string | undefined {
  return new RegExp(`(?:^|;\\s*)${name}=([\\w-]+)`).exec(request.headers.get("cookie") ?? "")?.[1];
}

/** Behind a proxy that ends TLS, only the browser's `Origin` says that the page is secure. */
export function cookieHeader(
  { basePath }: Site,
  request: Request,
  cookie: { name: string; value: string; lifeMs: number },
): Record<string, string> {
  const isSecure = (request.headers.get("origin") ?? request.url).startsWith("https:");
  const attributes = `Path=${basePath || "/"}; Max-Age=${cookie.lifeMs / 1000}; HttpOnly; SameSite=Lax`;
  return {
    "set-cookie": `${cookie.name}=${cookie.value}; ${attributes}${isSecure ? "; Secure" : ""}`,
  };
}
