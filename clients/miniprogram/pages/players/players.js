const { queryString } = require("../../shoutan/index.js");
const { load } = require("../loading.js");
const { shoutan } = getApp();

Page({
  data: { players: null, chatEnabled: false },

  onLoad({ tournament }) {
    this.setData({ tournament });
    return load(this, async () => ({ chatEnabled: (await shoutan.status()).chat_enabled }));
  },

  search({ detail }) {
    const { tournament } = this.data;
    const line = ({ group, number, name, team }) => {
      return { group, name, team, url: `/pages/player/player${queryString({ tournament, group, number })}` };
    };
    const q = detail.value.trim();
    return load(this, async () => ({ players: q ? (await shoutan.findPlayers(tournament, q)).map(line) : null }));
  },
});
