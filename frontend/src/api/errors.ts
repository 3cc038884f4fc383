const NO_ANSWER = 0;
const AWAY_STATUSES = [NO_ANSWER, 502, 503, 504];

/** A request that failed. Its message is fit to show. */
export class ApiError extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }

  static unanswered(): ApiError {
    return new ApiError(NO_ANSWER, "The server did not answer.");
  }

  /** The body is RFC 9457 problem details, unless a proxy answered. */
  static fromResponse(status: number, body: unknown): ApiError {
    const detail = typeof body === "object" && body !== null && "detail" in body ? body.detail : null;
    return new ApiError(status, typeof detail === "string" ? detail : `The server answered with status ${status}.`);
  }
}

export function hasStatus(error: unknown, ...statuses: number[]): boolean {
  return error instanceof ApiError && statuses.includes(error.status);
}

export function isServerAway(error: unknown): boolean {
  return hasStatus(error, ...AWAY_STATUSES);
}
