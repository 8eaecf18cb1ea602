{% load static %}// Opens the home screen without a connection, and shows pushed notifications.
// Every phone fetches the same files in the same way. The API is never touched or kept.

const FILES = {{ files|safe }};
const FILE_CACHE = "seren-files-{{ release }}";
const PAGE_CACHE = "seren-pages-{{ release }}";
const PATIENCE_MS = 5000;
const EVENT_HOME = /^\/e\/[-\w]+\//;

// A kept page runs with the kept files, and any other with the server's: releases never mix.
const keptClients = new Set();

async function keepFiles() {
  const cache = await caches.open(FILE_CACHE);
  await cache.addAll(FILES.map((url) => new Request(url, { cache: "no-cache" })));
  await skipWaiting();
}

async function dropOtherReleases() {
  for (const name of await caches.keys()) {
    if (name !== FILE_CACHE && name !== PAGE_CACHE) await caches.delete(name);
  }
  await clients.claim();
}

async function keepHome({ home, attendee }) {
  const [cache, key] = [await caches.open(PAGE_CACHE), `${home}?${attendee}`];
  if (await cache.match(key)) return;
  await cache.delete(home, { ignoreSearch: true });
  const response = await fetch(`${home}offline/`, { redirect: "error" });
  if (response.ok) await cache.put(key, response);
}

async function open({ request, resultingClientId }, path, home) {
  const fetched = fetch(request);
  const options = { cacheName: PAGE_CACHE, ignoreSearch: true, ignoreVary: true };
  const kept = await caches.match(home, options);
  if (!kept) return fetched;
  if (path !== home) return fetched.catch(() => Response.redirect(home));
  const tooSlow = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS));
  const response = await Promise.race([fetched.catch(() => null), tooSlow]);
  if (response && response.status < 500) return response;
  keptClients.add(resultingClientId);
  return kept;
}

async function keptFile(request) {
  const kept = await caches.match(request, { cacheName: FILE_CACHE, ignoreVary: true });
  return kept ?? fetch(request);
}

async function showHome(url) {
  const windows = await clients.matchAll({ type: "window" });
  const showing = windows.find((each) => new URL(each.url).pathname === url);
  await (showing ? showing.focus() : clients.openWindow(url));
}

addEventListener("install", (event) => event.waitUntil(keepFiles()));
addEventListener("activate", (event) => event.waitUntil(dropOtherReleases()));
addEventListener("message", (event) => event.waitUntil(keepHome(event.data)));

addEventListener("fetch", (event) => {
  const { request } = event;
  const path = new URL(request.url).pathname;
  const home = path.match(EVENT_HOME)?.[0];
  if (request.mode === "navigate" && request.method === "GET" && home) {
    event.respondWith(open(event, path, home));
  } else if (keptClients.has(event.clientId) && FILES.includes(path)) {
    event.respondWith(keptFile(request));
  }
});

addEventListener("push", (event) => {
  const { title, body, url } = event.data.json();
  const home = new URL(url).pathname;
  // The tag makes a new table replace the last one.
  const options = { body, tag: home, renotify: true, icon: "{% static 'people/icon-192.png' %}" };
  event.waitUntil(registration.showNotification(title, options));
});

addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(showHome(event.notification.tag));
});
