// Reading a service's response, with a `doneIf` and a `value`, beside `JSON.parse` and cel-js.
import { parse } from "@marcbachmann/cel-js";
import { createGate } from "callgate";
import { printTable, race, rounded } from "./measure.js";

const doneIf = "response.body.data.order.state == 'Paid'";
const value = "response.body.data.order";

export async function responses() {
  const url = "https://shop.example";
  const tool = {
    name: "order",
    description: "An order.",
    inputSchema: {},
    result: { model: [""] },
  };
  const gate = await createGate({
    egress: { origins: [url] },
    tools: [{ ...tool, run: { http: { url, doneIf, value } } }],
  });
  const peers = [doneIf, value].map((expression) => parse(expression));

  const rows = [10, 1000, 10_000].map((count) => {
    const lines = Array.from({ length: count }, (_, id) => ({
      id,
      name: `Bowl ${id}`,
      price: 19.99,
    }));
    const body = JSON.stringify({ data: { order: { state: "Paid", lines } } });
    const [ours, theirs] = race([
      () => gate.httpResponse("order", { status: 200, headers: {}, body }, { arguments: "{}" }),
      () => {
        const context = { response: { body: JSON.parse(body) } };
        return peers.map((peer) => peer(context));
      },
    ]);
    return { bytes: body.length, callgate: rounded(ours * 1e3), "cel-js": rounded(theirs * 1e3) };
  });
  printTable("Reading a response, in microseconds", rows);
}
