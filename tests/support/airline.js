// The manual's airline, over the records of one recorded write.
import { readManifest } from "callgate/server";
import { corpusRows } from "./corpora.js";

/** When the writes were recorded. */
export const AIRLINE_NOW = Date.parse("2024-05-15T15:00:00-05:00");

export const airlineManifest = () =>
  readManifest(new URL("../../examples/airline/callgate.yaml", import.meta.url));

export const airlineWrites = () => corpusRows("airline/writes.jsonl");

export const callerOf = (write) => ({ audience: "customer", user: { id: write.user } });

/** The three reads. They fetch a record, and decide nothing. */
export function airlineReads({ user, records }) {
  return {
    get_customer: ({ id }) => (id === user ? records.user : null),
    get_reservation: ({ id }) => records.reservations[id],
    get_flight: ({ flight_number, date }) => records.flights[`${flight_number} ${date}`],
  };
}

/** The lines that a flight change should show. A segment that is kept keeps its price. */
export function expectedChange({ arguments: text, records }) {
  const { reservation_id: id, cabin, flights } = JSON.parse(text);
  const reservation = records.reservations[id];
  const keyOf = ({ flight_number, date }) => `${flight_number} ${date}`;
  const paid = new Map(reservation.flights.map((held) => [keyOf(held), held.price]));

  let difference = -reservation.flights.reduce((sum, { price }) => sum + price, 0);
  const route = [];
  for (const wanted of flights) {
    const { origin, destination, prices } = records.flights[keyOf(wanted)];
    const isKept = cabin === reservation.cabin && paid.has(keyOf(wanted));
    difference += isKept ? paid.get(keyOf(wanted)) : prices[cabin];
    route.push(`${origin} → ${destination}, ${wanted.date}`);
  }
  const due = difference * reservation.passengers.length;
  return [
    ["Flights", route],
    [due < 0 ? "Refund" : "To pay", Math.abs(due)],
  ];
}
