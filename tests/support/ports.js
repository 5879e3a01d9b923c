import { createSocket } from "node:dgram";
import { once } from "node:events";
import { createServer } from "node:net";

/** No system gives ports this low to `listen(0)` or to an outgoing connection. */
const FIRST_PORT = 21_000;

/**
 * For a program that must be told its port before it starts, or that starts again on it. No other
 * test takes the port while this process lives: its UDP twin stays bound, as a reservation.
 */
export async function freePort() {
  for (let port = FIRST_PORT; ; port++) {
    const reservation = createSocket("udp4").unref();
    try {
      await once(reservation.bind(port, "127.0.0.1"), "listening");
      const server = createServer().listen(port, "127.0.0.1");
      await once(server, "listening");
      await once(server.close(), "close");
      return port;
    } catch (error) {
      reservation.close();
      if (error.code !== "EADDRINUSE") {
        throw error;
      }
    }
  }
}
