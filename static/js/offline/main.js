// The page that says there is no network tries again by itself.

async function retry() {
  const response = await fetch(location.href, { cache: "no-store" }).catch(() => null);
  if (!response?.headers.has("Speed-Release") || response.status >= 500) return void setTimeout(retry, 2000);
  // The site answers, if slowly, so the worker should wait for it this time.
  navigator.serviceWorker.controller?.postMessage("patience");
  setTimeout(() => location.reload(), 100);
}

if (location.pathname !== "/offline/") retry();
