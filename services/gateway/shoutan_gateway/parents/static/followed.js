// The players whom this device follows. They are kept in the browser, so following needs no account.

import { h } from "../pages/dom.js";

const KEY = "shoutan.followed";

export const playerUrl = ({ tournament, group, number }) =>
  `/t/${tournament}/players/${encodeURIComponent(number)}?${new URLSearchParams({ group })}`;

const followed = () => JSON.parse(localStorage.getItem(KEY) ?? "[]");

/** Shortcuts to one tournament's followed players, or on the home page to the latest few. */
export function showFollowed(shelf) {
  const { tournament } = shelf.dataset;
  const players = tournament ? followed().filter((each) => each.tournament === tournament) : followed().slice(0, 6);
  const links = players.map((player) => h("a", { href: playerUrl(player) }, `★ ${player.name}`));
  shelf.replaceChildren(h("small", {}, "我的关注"), ...links);
  shelf.hidden = !links.length;
}

export function markFollowedRows() {
  const identity = (address) => {
    const url = new URL(address, location);
    return `${decodeURIComponent(url.pathname)} ${url.searchParams.get("group")}`;
  };
  const ours = new Set(followed().map(playerUrl).map(identity));
  for (const link of document.querySelectorAll("tr a")) {
    if (ours.has(identity(link.href))) link.closest("tr").classList.add("followed");
  }
}

export function offerFollowing(button) {
  const player = { ...button.dataset };
  const others = () => followed().filter((each) => playerUrl(each) !== playerUrl(player));
  const isFollowed = () => others().length < followed().length;
  const show = () => {
    button.textContent = isFollowed() ? "★ 已关注" : "☆ 关注";
    button.setAttribute("aria-pressed", isFollowed());
  };
  button.onclick = () => {
    localStorage.setItem(KEY, JSON.stringify(isFollowed() ? others() : [player, ...others()]));
    show();
  };
  show();
}
