const { load } = require("../loading.js");
const { shoutan } = getApp();

Page({
  data: { player: null, game: null, followId: null, templateId: null, grants: 0 },

  // A subscribe message opens this page too. WeChat hands the query over still encoded.
  onLoad({ tournament, group, number }) {
    this.address = { tournament, group: decodeURIComponent(group), number: decodeURIComponent(number) };
  },

  onShow() {
    return load(this, async () => {
      const player = await shoutan.player(this.address);
      this.setData({ player, game: player.pairings[player.pairings.length - 1] || null });
      return this.followState(await shoutan.follows());
    });
  },

  async onPullDownRefresh() {
    await this.onShow();
    wx.stopPullDownRefresh();
  },

  subscribe() {
    return load(this, async () => {
      const following = await shoutan.follow(this.address, this.data.templateId);
      if (!following.accepted) wx.showToast({ title: "没有允许提醒，收不到消息", icon: "none" });
      return this.followState(following);
    });
  },

  unfollow() {
    return load(this, async () => {
      await shoutan.unfollow(this.data.followId);
      return { followId: null };
    });
  },

  followState({ follows, grants, template_id }) {
    const { group, number } = this.data.player;
    const own = follows.find((each) => {
      return each.tournament_id === this.address.tournament && each.group === group && each.number === number;
    });
    return { followId: own ? own.id : null, templateId: template_id, grants };
  },
});
