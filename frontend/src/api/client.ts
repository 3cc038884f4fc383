import createClient from "openapi-fetch";
import { ApiError } from "./errors";
import { parseLossless } from "./losslessJson";
import type { paths } from "./schema";

let csrfToken = "";

export function setCsrfToken(token: string): void {
  csrfToken = token;
}

let hold: Promise<void> | undefined;

/** Requests made from now on are sent when `until` has resolved. */
export function holdRequests(until: Promise<void>): void {
  hold = until;
}

class LosslessResponse extends Response {
  override async json(): Promise<unknown> {
    return parseLossless(await this.text());
  }
}

async function send(request: Request): Promise<Response> {
  await hold;
  if (request.method !== "GET") request.headers.set("X-CSRFToken", csrfToken);
  try {
    const response = await fetch(request);
    const body = await response.arrayBuffer();
    // Without this header, which a compressing proxy removes, openapi-fetch bypasses json() for JSON.parse.
    const headers = { "Content-Length": String(body.byteLength) };
    return new LosslessResponse(body.byteLength ? body : null, { status: response.status, headers });
  } catch (error) {
    throw request.signal.aborted ? error : ApiError.unanswered();
  }
}

export const api = createClient<paths>({ fetch: send });

/** The body of a successful answer. Any other is thrown as an ApiError. */
export async function bodyOf<Body>(call: Promise<{ data?: Body; error?: unknown; response: Response }>): Promise<Body> {
  const { data, error, response } = await call;
  if (!response.ok) throw ApiError.fromResponse(response.status, error);
  return data as Body;
}
