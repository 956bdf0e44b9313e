// Starts the app, and is what still works if the app stops.
const OFFLINE_DELAY_MS = 2000;
const crash = document.getElementById("crash");

function showCrash(cause) {
  crash.querySelector("code").textContent = String(cause);
  if (!crash.open) crash.showModal();
}

// A Rust panic reaches JavaScript as a trap.
for (const type of ["error", "unhandledrejection"]) {
  addEventListener(type, (event) => {
    const error = event.error ?? event.reason;
    if (error instanceof WebAssembly.RuntimeError) showCrash(error);
  });
}
crash.addEventListener("cancel", (event) => event.preventDefault());
document.getElementById("reload").addEventListener("click", () => location.reload());
document.getElementById("start-over").addEventListener("click", () => {
  // The link, the last dataset or a run that resumes by itself may be what stops the app.
  try {
    sessionStorage.removeItem("ptool-studio/unfinished");
    localStorage.removeItem("ptool-studio/last-dataset");
  } finally {
    location.hash = "";
    location.reload();
  }
});

try {
  const app = await import("./app.js");
  await app.default();
} catch (error) {
  showCrash(error);
}

// Later, so that the copy for offline use does not compete with the first screen.
if (document.querySelector("script[data-offline]") && isSecureContext) {
  const register = async () => navigator.serviceWorker.register("offline.js");
  setTimeout(() => register().catch(console.warn), OFFLINE_DELAY_MS);
}
