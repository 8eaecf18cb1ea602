// The service worker and web push. Browsers offer neither over plain HTTP.

import { api } from "./api.js";
import { drop, keep, kept } from "./kept.js";
import { byId, fill, onTap, settings } from "./page.js";

const workers = navigator.serviceWorker;

function drawPush() {
  const pushOn = kept("push") && Notification.permission === "granted";
  fill(document, { canPush: true, pushOn, pushOff: !pushOn });
}

async function subscribe() {
  const { denied, failed } = byId("push-on").dataset;
  if ((await Notification.requestPermission()) !== "granted") throw new Error(denied);
  const { public_key: applicationServerKey } = await api("GET", "push");
  const { pushManager } = await workers.ready;
  const subscription = await pushManager
    .subscribe({ userVisibleOnly: true, applicationServerKey })
    .catch(() => Promise.reject(new Error(failed)));
  const { endpoint, keys } = subscription.toJSON();
  await api("PUT", "push", { endpoint, p256dh: keys.p256dh, auth: keys.auth });
  keep("push", true);
  drawPush();
}

// The browser's own subscription stays, since another event may be using it.
async function unsubscribe() {
  await api("DELETE", "push");
  drop("push");
  drawPush();
}

export async function install() {
  const registration = await workers?.register(settings.worker).catch(() => null);
  if (!registration) return;
  const { home, attendee } = settings;
  const keepHome = () => workers.controller?.postMessage({ home, attendee });
  workers.addEventListener("controllerchange", keepHome);
  keepHome();
  if (!registration.pushManager) return;
  onTap(byId("push-on"), subscribe);
  onTap(byId("push-off"), unsubscribe);
  drawPush();
}
