// Keeps a page's facts fresh. The stream tells only their version, and the page then fetches itself again.

import { ApiError } from "../pages/api.js";
import { $, toast } from "../pages/dom.js";

const SILENCE_MS = 50_000; // The version is repeated every 20 s.
const FETCH_MS = 15_000;

export async function fetchPage(url) {
  const patience = new AbortController();
  setTimeout(() => patience.abort(), FETCH_MS);
  const response = await fetch(url, { signal: patience.signal });
  if (!response.ok) throw new ApiError(response.statusText, response.status);
  return new DOMParser().parseFromString(await response.text(), "text/html");
}

export function keepFresh(afterSwap) {
  let stream, watchdog, refreshing, wanted;

  // A hidden tab lets go of its connection, since a browser allows a site only six.
  function connect() {
    stream?.close();
    clearTimeout(watchdog);
    if (document.hidden) return;
    stream = new EventSource($("#live").dataset.changes);
    stream.addEventListener("version", ({ data }) => hear(JSON.parse(data)));
    stream.addEventListener("gone", () => location.reload());
    stream.onerror = () => {
      stream.close();
      showConnected(false);
      reconnectIn(2000 + Math.random() * 6000);
    };
    reconnectIn(SILENCE_MS);
  }

  function reconnectIn(ms) {
    clearTimeout(watchdog);
    watchdog = setTimeout(connect, ms);
  }

  function hear({ version, spread_ms }) {
    showConnected(true);
    reconnectIn(SILENCE_MS);
    wanted = version;
    if (version !== $("#live").dataset.version) refreshing ??= setTimeout(refresh, Math.random() * spread_ms);
  }

  async function refresh() {
    const sought = wanted;
    try {
      swap(await fetchPage(location.href));
      afterSwap();
    } catch (error) {
      return error.status === 404 ? location.reload() : stream.onerror(); // An undo can take a player away.
    } finally {
      refreshing = null;
    }
    if (wanted !== sought) hear({ version: wanted, spread_ms: 1000 });
  }

  document.addEventListener("visibilitychange", connect);
  addEventListener("online", connect);
  addEventListener("offline", () => showConnected(false));
  connect();
}

function swap(page) {
  const [stale, fresh] = [$("#live"), $("#live", page)];
  $("#heading").replaceWith($("#heading", page));
  document.title = page.title;
  const scrolled = $(".sheet", stale)?.scrollLeft;
  stale.replaceWith(fresh);
  $(".sheet", fresh)?.scrollTo(scrolled, 0);
  if (fresh.dataset.news && fresh.dataset.news !== stale.dataset.news) toast(fresh.dataset.news);
}

function showConnected(connected) {
  $("#connection").className = connected ? "badge good" : "badge warn";
  $("#connection").textContent = connected ? "自动更新中" : "连接中断，内容可能不是最新的";
}
