const OFFLINE = "连不上服务器，请检查网络后再试。";

/** Its message is fit to show. The status is 0 when no reply came. */
class ShoutanError extends Error {
  constructor(message = OFFLINE, status = 0) {
    super(message);
    this.status = status;
  }
}

/** The body's own status comes first: for a chunked request WeChat may give none, or NaN. */
function errorOf(body, statusCode) {
  const problem = parse(body) || {};
  const status = problem.status || (statusCode >= 400 ? statusCode : 0);
  return status ? new ShoutanError(problem.detail || "服务暂时不可用，请稍后再试。", status) : new ShoutanError();
}

/** `request` parses JSON by itself, `uploadFile` does not, and a proxy's error page is not JSON. */
function parse(body) {
  try {
    return typeof body === "string" ? JSON.parse(body) : body;
  } catch (notJson) {
    return null;
  }
}

module.exports = { ShoutanError, errorOf, parse };
