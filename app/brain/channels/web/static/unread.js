// Keeps the count of unread messages current and, if the owner has asked for it, notifies of each.
const LOOK_MS = 30_000;
const badge = document.querySelector(".unread");
const permission = () => self.Notification?.permission;

async function look() {
  // The open chat shows them itself. A hidden page that would not notify lets the server end.
  if (document.hidden ? permission() !== "granted" : document.querySelector("#log[data-mode=live]")) return;
  const answer = await fetch("/chat/unread", { headers: { accept: "application/json" } });
  if (!answer.ok) return;
  const { count, latest } = await answer.json();
  show(count);
  if (permission() !== "granted") return;
  const worker = await navigator.serviceWorker.ready;
  for (const { id, text } of latest.filter(({ id }) => id > (localStorage.notified ?? 0))) {
    localStorage.notified = id; // Every tab shares it, so that only one of them notifies.
    await worker.showNotification("Second Brain", { body: text, tag: id, icon: "/static/icon.png" });
  }
}

function show(count) {
  badge.textContent = count || "";
  document.title = document.title.replace(/^(\(\d+\) )?/, count ? `(${count}) ` : "");
}

function offer() {
  const button = document.getElementById("notify");
  if (!button) return;
  button.hidden = permission() !== "default";
  button.onclick = () => Notification.requestPermission().then(offer);
}

const tryToLook = () => look().catch(() => {});
setInterval(tryToLook, LOOK_MS);
document.addEventListener("visibilitychange", () => {
  if (document.hidden) return;
  if (document.querySelector("#log[data-mode=live]")) show(0);
  tryToLook();
});
addEventListener("pagechange", offer);
offer();
