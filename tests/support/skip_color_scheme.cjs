// Loaded into Playwright's driver when it is to drive Firefox.
// Playwright sets the colour scheme of every window, with a command that Firefox 157 does not know yet, and gives up
// when that fails. Firefox is asked for its status instead, which changes nothing.
const { createRequire } = require("node:module");

const { ws: WebSocket } = createRequire(process.argv[1])("./lib/utilsBundle");
const send = WebSocket.prototype.send;

WebSocket.prototype.send = function (message) {
  const { id, method } = JSON.parse(message);
  const isUnknown = method === "emulation.setMediaFeaturesOverride";
  send.call(this, isUnknown ? JSON.stringify({ id, method: "session.status", params: {} }) : message);
};
