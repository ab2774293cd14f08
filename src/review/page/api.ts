/** `prepare` has run again since the page read its rows. */
export class OutdatedError extends Error {}

/** Asks the server. A refusal is thrown with the server's own words. */
export async function ask(action: string, version: string, body: object, signal?: AbortSignal): Promise<Response> {
  const address = `/${location.pathname.split("/")[1]}/${action}/${version}`;
  const response = await fetch(address, { method: "POST", body: JSON.stringify(body), signal }).catch(() => {
    throw new Error("The server does not answer, so nothing is saved. Start `speechprep review` again.");
  });
  if (response.status === 409) throw new OutdatedError(await response.text());
  if (!response.ok) throw new Error(await response.text());
  return response;
}
