const NO_ANSWER = 0;
const AWAY_STATUSES = [NO_ANSWER, 502, 503, 504];

/** A request that failed. Its message is fit to show. */
export class ApiError extends Error {
  readonly status: number;
  /** Whether the message is Playhead's own, which shows that it was reached. */
  readonly isExplained: boolean;

  constructor(status: number, message: string, isExplained = false) {
    super(message);
    this.status = status;
    this.isExplained = isExplained;
  }

  static unanswered(): ApiError {
    return new ApiError(NO_ANSWER, "The server did not answer.");
  }

  /** The body is RFC 9457 problem details, unless a proxy answered. */
  static fromResponse(status: number, body: unknown): ApiError {
    const detail = typeof body === "object" && body !== null && "detail" in body ? body.detail : null;
    if (typeof detail === "string") return new ApiError(status, detail, true);
    return new ApiError(status, `The server answered with status ${status}.`);
  }
}

export function hasStatus(error: unknown, ...statuses: number[]): boolean {
  return error instanceof ApiError && statuses.includes(error.status);
}

/** It is gone, or the caller may no longer see it, so polling for it can stop. */
export function isOutOfReach(error: unknown): boolean {
  return hasStatus(error, 401, 403, 404);
}

export function isServerAway(error: unknown): boolean {
  return hasStatus(error, ...AWAY_STATUSES);
}

/** Playhead is there, but its object store or its database is not. */
export function isStoreAway(error: unknown): boolean {
  return error instanceof ApiError && error.isExplained && error.status === 503;
}
