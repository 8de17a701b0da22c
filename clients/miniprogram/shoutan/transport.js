// Requests and uploads on `wx` or `uni`, with a login that is made on first need and renewed once on a 401.

const { ShoutanError, errorOf, parse } = require("./errors.js");

class Transport {
  constructor({ host, baseUrl, token, silenceMs = 25000, backoffMs = 250 }) {
    Object.assign(this, { host, baseUrl: baseUrl.replace(/\/+$/, ""), staffToken: token, silenceMs, backoffMs });
    this.storageKey = `shoutan.token:${this.baseUrl}`;
  }

  /** Without a login. */
  read(path, query) {
    return this.send("request", { url: this.baseUrl + path + queryString(query) });
  }

  call(method, path, data) {
    return this.authorised((header) => this.send("request", { url: this.baseUrl + path, method, data, header }));
  }

  upload(path, filePath, fields) {
    const formData = {};
    for (const [name, value] of given(fields)) formData[name] = `${value}`;
    const request = { url: this.baseUrl + path, filePath, name: "file", formData, timeout: 180000 };
    return this.authorised((header) => this.send("uploadFile", Object.assign({ header }, request)));
  }

  async authorised(action) {
    const as = (token) => action({ Authorization: `Bearer ${token}` });
    if (this.staffToken) return as(this.staffToken);
    const token = await this.token();
    try {
      return await as(token);
    } catch (error) {
      if (error.status !== 401) throw error;
      if (this.host.getStorageSync(this.storageKey) === token) this.host.removeStorageSync(this.storageKey);
      return as(await this.token());
    }
  }

  /** `wx.login` is rationed, so the token is kept, and calls made together share one login. */
  async token() {
    const kept = this.host.getStorageSync(this.storageKey);
    if (kept) return kept;
    const login = (this.login = this.login || this.logIn());
    try {
      return await login;
    } finally {
      if (this.login === login) this.login = null;
    }
  }

  /** As a guest where the server has no mini-program configured. */
  async logIn() {
    const post = (way, data) => this.send("request", { url: `${this.baseUrl}/api/auth/${way}`, method: "POST", data });
    const { token } = (await this.read("/api/status")).wechat_login
      ? await post("wechat", { code: (await this.invoke("login", {})).code })
      : await post("guest", {});
    this.host.setStorageSync(this.storageKey, token);
    return token;
  }

  /** Every HTTP status arrives as a success. */
  async send(api, options) {
    const { statusCode, data } = await this.invoke(api, options);
    if (statusCode >= 200 && statusCode < 300) return parse(data);
    throw errorOf(data, statusCode);
  }

  invoke(api, options) {
    return new Promise((success, reject) => {
      const fail = ({ errMsg }) => reject(Object.assign(new ShoutanError(), { errMsg }));
      this.host[api](Object.assign({ success, fail }, options));
    });
  }
}

const given = (fields) => Object.entries(fields || {}).filter(([, value]) => value !== undefined && value !== null);

function queryString(query) {
  const pairs = given(query).map(([name, value]) => `${name}=${encodeURIComponent(value)}`);
  return pairs.length ? `?${pairs.join("&")}` : "";
}

module.exports = { Transport, queryString };
