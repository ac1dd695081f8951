// The service worker. `installing.py` puts APP before it. It keeps no note and no message of the chat.
importScripts(APP.queue);

async function keepOfflinePage() {
  const page = await fetch("/offline");
  if (!page.ok) throw new Error("The server is away.");
  const html = await page.clone().text();
  const cache = await caches.open("app");
  const files = APP.files.filter((file) => html.includes(file));
  await cache.addAll(files);
  await cache.put("/offline", page);
  for (const request of await cache.keys()) {
    if (![...files, "/offline"].some((kept) => request.url.endsWith(kept))) await cache.delete(request);
  }
}

// Any site can post here, so what is shared only fills the composer. Its words are a quotation.
async function share(request) {
  const form = await request.formData();
  const words = [...new Set([form.get("title"), form.get("text")])].filter(Boolean).join("\n\n");
  // Android puts a page's address at the end of the text.
  const [, quote, address] = words.match(/^([^]*?)(https?:\/\/\S+)?$/);
  const text = form.get("url")?.match(/^https?:\/\/\S+$/)?.[0] ?? address;
  const files = form.getAll("file").filter((file) => file.size);
  await queue.addToDraft({ text, quote: (text === address ? quote : words).trim(), files });
  return Response.redirect("/chat", 303);
}

async function open(request) {
  const answer = await fetch(request).catch(() => null);
  if (answer && ![502, 503, 504].includes(answer.status)) return answer;
  return (await caches.match("/offline")) ?? answer ?? Response.error();
}

async function showChat() {
  const chat = (await clients.matchAll()).find(({ url }) => url.endsWith("/chat"));
  await (chat ? chat.focus() : clients.openWindow("/chat"));
}

addEventListener("install", (event) => event.waitUntil(keepOfflinePage().then(() => skipWaiting())));
addEventListener("activate", (event) => event.waitUntil(clients.claim()));
addEventListener("sync", (event) => event.waitUntil(queue.flush()));
addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(showChat());
});
addEventListener("fetch", (event) => {
  const { request } = event;
  const path = new URL(request.url).pathname;
  if (request.method === "POST" && path === "/share") {
    event.respondWith(share(request));
  } else if (path.startsWith("/static/")) {
    event.respondWith(caches.match(request).then((kept) => kept ?? fetch(request)));
  } else if (request.mode === "navigate" && request.method === "GET" && !/^\/(chat\/)?file\//.test(path)) {
    event.respondWith(open(request));
  }
});
