// Calls to the API. A visitor becomes a guest at the first call that needs a user.

const TOKEN = "shoutan.token";
const OFFLINE = "连不上服务器，请检查网络后再试。";

/** Its message is fit to show. The status is 0 when no reply came. */
export class ApiError extends Error {
  constructor(message = OFFLINE, status = 0) {
    super(message);
    this.status = status;
  }
}

export const session = {
  get token() {
    return localStorage.getItem(TOKEN);
  },
  set token(token) {
    if (token) localStorage.setItem(TOKEN, token);
    else localStorage.removeItem(TOKEN);
  },
};

/** Marks a request, so that it counts once however often it is sent. `randomUUID` would need HTTPS. */
export const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/** Gives the reply's JSON. `body` is an object or FormData. With `guest: false` no token is sent. */
export async function api(method, path, body, options) {
  const response = await request(method, path, body, options);
  return response.status === 204 ? null : response.json();
}

export async function request(method, path, body, { guest = true, headers, signal } = {}) {
  if (!guest) return send(method, path, body, headers, signal);
  const sendAs = (token) => send(method, path, body, { ...headers, Authorization: `Bearer ${token}` }, signal);
  const token = await guestToken();
  try {
    return await sendAs(token);
  } catch (error) {
    if (error.status !== 401) throw error;
    if (session.token === token) session.token = null;
    return sendAs(await guestToken());
  }
}

let joining; // Calls made together must share one new guest.

async function guestToken() {
  if (session.token) return session.token;
  joining ??= api("POST", "/api/auth/guest", undefined, { guest: false }).finally(() => (joining = null));
  return (session.token = (await joining).token);
}

async function send(method, path, body, headers, signal) {
  if (body !== undefined && body !== null && !(body instanceof FormData)) {
    body = JSON.stringify(body);
    headers = { ...headers, "Content-Type": "application/json" };
  }
  const response = await fetch(path, { method, body, headers, signal }).catch(() => null);
  if (!response) throw new ApiError();
  if (response.ok) return response;
  const problem = await response.json().catch(() => ({}));
  throw new ApiError(problem.detail ?? "服务暂时不可用，请稍后再试。", response.status);
}
