// Encrypts what is stored for a signed-in visitor, and is loaded only for one. The key comes from
// the endpoint and is never stored, so after a sign-out nobody can read what is left. Web Crypto
// would not do: storage is read synchronously, and an insecure origin lacks it.
import { xchacha20poly1305 } from "@noble/ciphers/chacha.js";
import { hexToBytes, managedNonce } from "@noble/ciphers/utils.js";

export interface Cipher {
  seal(text: string): string;
  /** Throws if the text is damaged, or was sealed with another secret. */
  open(sealed: string): string;
}

/** Few enough bytes to spread as the arguments of `String.fromCharCode`. */
const PIECE_BYTES = 8192;

export function createCipher(secret: string): Cipher {
  const cipher = managedNonce(xchacha20poly1305)(hexToBytes(secret));
  /** The last pair is cached, since the conversation is read far more often than it is written. */
  let last = { text: "", sealed: "" };

  return {
    seal(text) {
      const bytes = cipher.encrypt(new TextEncoder().encode(text));
      let binary = "";
      for (let start = 0; start < bytes.length; start += PIECE_BYTES) {
        binary += String.fromCharCode(...bytes.subarray(start, start + PIECE_BYTES));
      }
      last = { text, sealed: btoa(binary) };
      return last.sealed;
    },
    open(sealed) {
      if (sealed !== last.sealed) {
        const bytes = Uint8Array.from(atob(sealed), (character) => character.charCodeAt(0));
        last = { text: new TextDecoder().decode(cipher.decrypt(bytes)), sealed };
      }
      return last.text;
    },
  };
}
