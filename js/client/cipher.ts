// Encrypts what is stored for a signed-in visitor, and is loaded only for one. The key comes from
// the endpoint and is never stored, so after a sign-out nobody can read what is left. Web Crypto
// would not do: it is asynchronous, so a page that closes could lose its last write, and an
// insecure origin lacks it.
import { xchacha20poly1305 } from "@noble/ciphers/chacha.js";

export interface Cipher {
  /** Base64 of a random nonce followed by the ciphertext. */
  seal(text: string): string;
  /** Throws if the text is damaged, or was sealed with another secret. */
  open(sealed: string): string;
}

const NONCE_BYTES = 24;

/** Few enough bytes to spread as the arguments of `String.fromCharCode`. */
const CHUNK_BYTES = 8192;

/** The bytes as the text that `btoa` takes. */
function binaryOf(bytes: Uint8Array): string {
  let binary = "";
  for (let start = 0; start < bytes.length; start += CHUNK_BYTES) {
    binary += String.fromCharCode(...bytes.subarray(start, start + CHUNK_BYTES));
  }
  return binary;
}

/** `secret` is 32 bytes in hexadecimal. */
export function createCipher(secret: string): Cipher {
  const key = Uint8Array.from(secret.match(/../g) ?? [], (pair) => Number.parseInt(pair, 16));
  /** The last pair is cached, since the conversation is read far more often than it is written. */
  let last = { text: "", sealed: "" };

  return {
    seal(text) {
      const nonce = crypto.getRandomValues(new Uint8Array(NONCE_BYTES));
      const encrypted = xchacha20poly1305(key, nonce).encrypt(new TextEncoder().encode(text));
      last = { text, sealed: btoa(binaryOf(nonce) + binaryOf(encrypted)) };
      return last.sealed;
    },
    open(sealed) {
      if (sealed !== last.sealed) {
        const binary = atob(sealed);
        const bytes = new Uint8Array(binary.length).map((_, index) => binary.charCodeAt(index));
        const cipher = xchacha20poly1305(key, bytes.subarray(0, NONCE_BYTES));
        const text = new TextDecoder().decode(cipher.decrypt(bytes.subarray(NONCE_BYTES)));
        last = { text, sealed };
      }
      return last.text;
    },
  };
}
