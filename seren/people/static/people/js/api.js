// The event's REST API, called with the browser's cookie.

import { settings } from "./page.js";

const BASE = location.origin + settings.api;
const PATIENCE_MS = 15_000;

export class ApiError extends Error {
  constructor(status, message = settings.unreachable) {
    super(message);
    this.status = status;
  }

  /** The server read the request and said no, so sending it again cannot help. */
  get isFinal() {
    return [400, 409, 422].includes(this.status);
  }

  get isSignedOut() {
    return [401, 403, 404].includes(this.status);
  }
}

export async function api(method, path, body, idempotencyKey) {
  const headers = { "Content-Type": "application/json", "X-CSRFToken": csrfToken() };
  if (idempotencyKey) headers["Idempotency-Key"] = idempotencyKey;
  const signal = AbortSignal.timeout(PATIENCE_MS);
  const request = { method, headers, signal, body: JSON.stringify(body) };
  const response = await fetch(new URL(path, BASE), request).catch(unreachable);
  // A venue's sign-in portal or a proxy may answer in the server's place, and not in JSON.
  const answer = response.status === 204 ? null : await response.json().catch(unreachable);
  if (!response.ok) throw new ApiError(response.status, answer.errors?.[0].detail);
  return answer;
}

function unreachable() {
  throw new ApiError(0);
}

// The cookie comes first: signing in to the admin in another tab replaces the page's token.
function csrfToken() {
  return document.cookie.match(/(?:^|; )csrftoken=(\w+)/)?.[1] ?? settings.csrf;
}
