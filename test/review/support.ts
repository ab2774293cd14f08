import { join } from "node:path";
import type { TestContext } from "node:test";
import { review } from "../../src/index.ts";
import { readLines } from "../support/command.ts";

/** Talks to a review server as its page does. */
export async function reviewing(context: TestContext, out: string, options = {}) {
  const server = await review({ out, ...options });
  context.after(server.close);
  const post = (path: string, body = {}) => fetch(server.url + path, { method: "POST", body: JSON.stringify(body) });
  const send = async (action: string, body = {}) =>
    post(`${action}/${(await (await post("overview")).json()).version}`, body);
  const rows = async (filter = {}) => (await (await send("rows", filter)).json()).rows;
  const on = async (action: string, id: string, body = {}) =>
    send(action, { seq: (await rows()).find((row) => row.id === id).seq, ...body });
  return { url: server.url, post, send, rows, on };
}

export function textsIn(out: string) {
  return readLines(join(out, "kaldi", "train", "text"));
}
