// The page that says there is no network tries again by itself.

const RETRY_MS = 2000;

async function retry() {
  const response = await fetch(location.href, { cache: "no-store" }).catch(() => null);
  const answers =
    response?.headers.has("Speed-Busy") || (response?.headers.has("Speed-Release") && response.status < 500);
  if (!answers) {
    setTimeout(retry, RETRY_MS);
    return;
  }
  // The site answers, if slowly, so the worker should wait for it this time.
  navigator.serviceWorker.controller?.postMessage("patience");
  setTimeout(() => location.reload(), 100);
}

if (location.pathname !== "/offline/") retry();
