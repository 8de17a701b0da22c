const { load } = require("../loading.js");
const { shoutan } = getApp();

Page({
  data: { tournaments: null },

  onShow() {
    return load(this, async () => ({ tournaments: await shoutan.tournaments() }));
  },
});
