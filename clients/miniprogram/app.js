const { baseUrl } = require("./config.js");
const { Shoutan } = require("./shoutan/index.js");

App({ shoutan: new Shoutan({ host: wx, baseUrl }) });
