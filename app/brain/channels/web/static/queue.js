// Keeps each message on this device until the server has stored it. Pages and the worker share it.
// A message is {key, at, text, quote, files, voice, edits, error}. The one under the key "draft" is what
// is in the composer. Whoever holds the lock named by a key is recording or sending that message.
self.queue = (() => {
  const RETRY_SECONDS = [1, 2, 5, 15];
  const events = new EventTarget();
  const others = new BroadcastChannel("queue");
  const changed = () => events.dispatchEvent(new Event("change"));
  others.onmessage = changed;

  const opened = new Promise((resolve, reject) => {
    const request = indexedDB.open("brain");
    request.onupgradeneeded = () => request.result.createObjectStore("queue", { keyPath: "key" });
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

  async function transact(mode, work) {
    const transaction = (await opened).transaction("queue", mode, { durability: "strict" });
    const request = work(transaction.objectStore("queue"));
    return new Promise((resolve, reject) => {
      transaction.oncomplete = () => resolve(request?.result);
      transaction.onabort = () => reject(transaction.error);
    });
  }

  // Stores and deletes messages, all or nothing.
  async function write(stored, deletedKeys = []) {
    await transact("readwrite", (store) => {
      deletedKeys.forEach((key) => store.delete(key));
      stored.forEach((message) => store.put(message));
    });
    others.postMessage("");
    changed();
  }

  const get = (key) => transact("readonly", (store) => store.get(key));

  async function waiting() {
    const all = await transact("readonly", (store) => store.getAll());
    return all.filter(({ key }) => key !== "draft").sort((a, b) => a.at - b.at);
  }

  // Adds to what is in the composer, and takes the message with that key out of the queue.
  async function addToDraft({ key, text, quote, files = [], voice }) {
    const draft = (await get("draft")) ?? { key: "draft", files: [] };
    const joined = (...texts) => texts.filter(Boolean).join("\n\n");
    draft.text = joined(draft.text, text);
    draft.quote = joined(draft.quote, quote);
    draft.files.push(...files, ...(voice ? [voice] : []));
    await write([draft], key ? [key] : []);
  }

  // Resolves to the status and the body. Only a page can tell how far an upload has come.
  function post(key, form) {
    const headers = { accept: "application/json" };
    if (!self.XMLHttpRequest) {
      const sending = fetch("/capture", { method: "POST", body: form, headers });
      return sending.then(async (answer) => [answer.status, await answer.text()]);
    }
    return new Promise((resolve, reject) => {
      const request = new XMLHttpRequest();
      let stalled;
      const wait = () => {
        clearTimeout(stalled);
        stalled = setTimeout(() => request.abort(), 60_000);
      };
      request.upload.onprogress = ({ loaded, total }) => {
        wait();
        events.dispatchEvent(new CustomEvent("progress", { detail: { key, part: loaded / total } }));
      };
      request.onload = () => resolve([request.status, request.responseText]);
      request.onerror = request.onabort = reject;
      request.open("POST", "/capture");
      request.setRequestHeader("accept", headers.accept);
      request.send(form);
      wait();
    });
  }

  // Throws if the message is to be sent again. One that is refused is marked, and holds up no other.
  async function send(key) {
    const message = await get(key);
    if (!message || message.error) return;
    const form = new FormData();
    form.set("key", key);
    form.set("age", Math.max(Math.floor((Date.now() - message.at) / 1000), 0));
    for (const name of ["text", "quote", "voice", "edits"]) if (message[name]) form.set(name, message[name]);
    for (const file of message.files) form.append("file", file);
    const [status, body] = await post(key, form);
    const answer = body.startsWith("{") ? JSON.parse(body) : {};
    if (answer.saved) await write([], [key]);
    else if ([400, 413, 500].includes(status)) await write([{ ...message, error: answer.error ?? `HTTP ${status}` }]);
    else throw new Error(answer.error ?? `HTTP ${status}`);
  }

  // Sends all that waits, in order. A message that is still being recorded is passed over.
  const flush = () =>
    navigator.locks.request("flush", async () => {
      for (const { key } of await waiting()) {
        await navigator.locks.request(key, { ifAvailable: true }, (lock) => lock && send(key));
      }
    });

  let timer, failures = 0;
  async function keepFlushing() {
    try {
      await flush();
      failures = 0;
    } catch (error) {
      if (error.message) events.dispatchEvent(new CustomEvent("delay", { detail: error.message }));
      clearTimeout(timer);
      timer = setTimeout(keepFlushing, 1000 * (RETRY_SECONDS[failures++] ?? RETRY_SECONDS.at(-1)));
      // Where the browser can, it goes on trying after the page is closed.
      navigator.serviceWorker?.ready.then((worker) => worker.sync?.register("flush")).catch(() => {});
    }
  }

  return { events, get, write, waiting, addToDraft, flush, keepFlushing };
})();
