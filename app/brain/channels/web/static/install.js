// On every page: installs the service worker, and sends what still waits on this device.
navigator.serviceWorker?.register("/worker.js").catch(() => {});
queue.keepFlushing();
addEventListener("online", queue.keepFlushing);
