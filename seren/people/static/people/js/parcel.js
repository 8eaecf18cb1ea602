// What the attendee has approved for sending, kept until the server has given its final answer.
// The ledger holds a report from the moment that it is drawn; only this says that it may go.

import { Ledger } from "../../device/device.js";
import { api } from "./api.js";
import { drop, kept } from "./kept.js";
import { settings } from "./page.js";

const KEY = `seren:${settings.ledger}:approved`;

export const ledger = new Ledger(settings.ledger);

/** A parcel is {pins, reports: [{id, report, replace}]}. */
export const approve = (parcel) => localStorage.setItem(KEY, JSON.stringify(parcel));
export const approved = () => JSON.parse(localStorage.getItem(KEY));

/** The same requests in the same order, whatever was picked. Throws the first refusal. */
export async function deliver() {
  const { pins, reports } = approved();
  const refusals = [];
  const keepIfFinal = (error) => {
    if (!error.isFinal) throw error;
    refusals.push(error);
  };
  await api("PATCH", "me", { pins }).catch(keepIfFinal);
  if (String(kept("pins")) === String(pins)) drop("pins"); // Unless they have changed since.
  for (const { id, report, replace } of reports) {
    await api("POST", "reports", { report, replace }, id).catch(keepIfFinal);
    await ledger.acknowledge(id);
  }
  localStorage.removeItem(KEY);
  if (refusals.length) throw refusals[0];
}
