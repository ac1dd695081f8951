// The box in which a message is written or recorded, and the list of those that wait to be sent.
const [form, list, extras, picker, commands, toast, clock] = [
  ...["composer", "queue", "extras", "files", "commands", "toast", "clock"],
].map((id) => document.getElementById(id));
const box = form.elements.text;
const SAVE_EVERY_MS = 3000;
let draft = { key: "draft", files: [] };
let recording;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

function drawDraft() {
  const chip = (words, change) => {
    const label = `${form.dataset.remove}: ${words.slice(0, 60)}`;
    const remove = element("button", { type: "button", ariaLabel: label, onclick: () => edit(change) }, "×");
    return element("div", {}, element("span", {}, words), remove);
  };
  extras.replaceChildren(
    ...(draft.edits ? [chip(`✏️ ${list.dataset.edit}`, { edits: "" })] : []),
    ...(draft.quote ? [chip(`“${draft.quote}”`, { quote: "" })] : []),
    ...draft.files.map((file) => chip(`📎 ${file.name}`, { files: draft.files.filter((each) => each !== file) })),
  );
  const typed = box.value.toLowerCase();
  for (const item of commands.children) item.hidden = !item.firstChild.value.startsWith(typed);
  commands.hidden = !typed.startsWith("/") || !commands.querySelector("li:not([hidden])");
  box.style.height = "";
  box.style.height = `${box.scrollHeight}px`;
}

function edit(change) {
  draft = { ...draft, ...change };
  drawDraft();
  return queue.write([draft]).catch(() => (toast.textContent = form.dataset.noRoom));
}

// Typed words are kept apart from the draft, whose files would be written again at each key.
function type(text) {
  localStorage.typed = box.value = text;
  drawDraft();
}

async function loadDraft() {
  draft = { ...draft, ...(await queue.get("draft")) };
  if (draft.text) {
    type([box.value, draft.text].filter(Boolean).join("\n\n"));
    await edit({ text: "" });
  }
  drawDraft();
}

function fits(files) {
  const megabytes = files.reduce((sum, file) => sum + file.size, 0) / 2 ** 20;
  if (megabytes > form.dataset.maxMegabytes) toast.textContent = form.dataset.tooLarge;
  return megabytes <= form.dataset.maxMegabytes;
}

function attach(added) {
  const files = [...draft.files, ...added];
  if (fits(files)) edit({ files });
}

async function drawQueue() {
  const waiting = (await queue.waiting()).filter(({ key }) => key !== recording?.key);
  const items = waiting.map((message) => {
    const names = message.files.map((file) => `📎 ${file.name}`);
    const words = [message.voice && `🎙 ${list.dataset.voice}`, ...names, message.text, message.quote];
    const takeBack = () =>
      navigator.locks.request(message.key, { ifAvailable: true }, async (lock) => {
        if (!lock) return;
        await queue.addToDraft(message);
        await loadDraft();
      });
    return element(
      "li",
      { id: `queued-${message.key}`, className: "sent" },
      element("p", { className: "plain" }, words.filter(Boolean).join("\n").slice(0, 4000)),
      element("progress", { hidden: true }),
      element("footer", { role: message.error ? "alert" : null }, message.error ?? list.dataset.waiting),
      // Only a refused one: any other may have arrived, with its answer lost.
      message.error && element("button", { onclick: takeBack }, list.dataset.edit),
    );
  });
  list.replaceChildren(...items);
}

async function send() {
  const message = { ...draft, text: box.value.trim(), key: crypto.randomUUID(), at: Date.now() };
  if (!(message.text || message.quote || message.files.length) || !fits(message.files)) return;
  draft = { key: "draft", files: [] };
  box.value = "";
  drawDraft();
  try {
    await queue.write([message], ["draft"]);
    localStorage.typed = box.value;
  } catch {
    draft = { ...message, text: "", key: "draft" };
    box.value = message.text + box.value;
    toast.textContent = form.dataset.noRoom;
    return drawDraft();
  }
  queue.keepFlushing();
}

// A recording is queued as it grows, under its lock. If the page dies, the next one sends it.
async function record() {
  if (recording) return;
  const current = (recording = { key: crypto.randomUUID(), at: Date.now() });
  const { key, at } = current;
  let stream, ticking, awake;
  try {
    stream = await navigator.mediaDevices.getUserMedia({ audio: true });
    const recorder = (current.recorder = new MediaRecorder(stream, { audioBitsPerSecond: 32_000 }));
    const pieces = [];
    let saved;
    recorder.ondataavailable = ({ data }) => {
      if (data.size) pieces.push(data);
      // Each save writes all of it, so a long one is saved less often.
      const isDue = recorder.state === "inactive" || pieces.length % Math.ceil(pieces.length / 50) === 0;
      if (!(pieces.length && isDue)) return;
      const suffix = { "audio/mp4": "m4a", "audio/ogg": "ogg" }[pieces[0].type.split(";")[0]] ?? "webm";
      const voice = new File(pieces, `voice.${suffix}`);
      saved = queue.write([{ key, at, voice, files: [] }]).catch(() => (toast.textContent = form.dataset.noRoom));
    };
    await navigator.locks.request(key, async () => {
      const started = Date.now();
      const tick = () => (clock.textContent = new Date(Date.now() - started).toISOString().slice(11, 19).replace(/^00:/, ""));
      const stopped = new Promise((resolve) => (recorder.onstop = resolve));
      recorder.start(SAVE_EVERY_MS);
      tick();
      ticking = setInterval(tick, 250);
      form.classList.add("recording");
      form.elements.send.focus();
      // A phone that locks its screen stops the microphone.
      awake = await navigator.wakeLock?.request().catch(() => {});
      await stopped;
      await saved;
      if (current.isDiscarded) await queue.write([], [key]);
    });
  } catch {
    toast.textContent = form.dataset.noMicrophone;
  }
  stream?.getTracks().forEach((track) => track.stop());
  awake?.release();
  clearInterval(ticking);
  form.classList.remove("recording");
  recording = null;
  drawQueue();
  queue.keepFlushing();
}

form.onsubmit = (event) => {
  event.preventDefault();
  if (recording?.recorder) recording.recorder.stop();
  else send();
};
form.elements.record.onclick = record;
form.elements.discard.onclick = () => {
  recording.isDiscarded = true;
  recording.recorder.stop();
};
form.elements.attach.onclick = () => picker.click();
picker.onchange = () => {
  attach(picker.files);
  picker.value = "";
};
box.oninput = () => type(box.value);
box.onkeydown = (event) => {
  // On a phone, Enter starts a new line.
  const sends = event.ctrlKey || event.metaKey || !(event.shiftKey || matchMedia("(pointer: coarse)").matches);
  if (event.key !== "Enter" || event.isComposing || !sends) return;
  event.preventDefault();
  form.requestSubmit();
};
box.onpaste = ({ clipboardData }) => clipboardData.getData("text/plain") || attach(clipboardData.files);
commands.onclick = ({ target }) => {
  type(`${target.closest("button")?.value ?? box.value} `);
  box.focus();
};
document.getElementById("log").addEventListener("click", ({ target }) => {
  if (!target.dataset.edits) return;
  const words = target.closest("li").querySelector(".plain").textContent;
  // What was being typed is kept, below it.
  if (!box.value.startsWith(words)) box.value = [words, box.value].filter(Boolean).join("\n\n");
  edit({ edits: target.dataset.edits, text: box.value });
  box.focus();
});
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  attach(event.dataTransfer.files);
});
queue.events.addEventListener("change", drawQueue);
queue.events.addEventListener("delay", ({ detail }) => (toast.textContent = detail));
queue.events.addEventListener("progress", ({ detail: { key, part } }) => {
  const bar = document.querySelector(`#queued-${key} progress`);
  if (bar) Object.assign(bar, { hidden: part === 1, value: part });
});

box.value ||= localStorage.typed ?? "";
await Promise.all([loadDraft(), drawQueue()]);
if (matchMedia("(pointer: fine)").matches) box.focus();
