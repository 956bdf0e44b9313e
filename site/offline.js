// The service worker. site/finish fills in the release and its files.
const VERSION = "@VERSION@";
const FILES = "@FILES@".split(" ").map((name) => `${VERSION}/${name}`);
// Other copies of the app may share this origin.
const PREFIX = `ptool-studio ${registration.scope} `;
const PAGE_TIMEOUT_MS = 3000;

async function install() {
  const page = await fetch("./", { cache: "reload" });
  if (!(await page.clone().text()).includes(VERSION)) {
    throw new Error("The page belongs to another release");
  }
  const cache = await caches.open(PREFIX + VERSION);
  await cache.addAll(FILES);
  await cache.put("./", page);
  await skipWaiting();
}

// The release before this one stays, as an open tab may still load parts of it.
async function activate() {
  const own = (await caches.keys()).filter((name) => name.startsWith(PREFIX));
  const older = own.filter((name) => name !== PREFIX + VERSION);
  await Promise.all(older.slice(0, -1).map((name) => caches.delete(name)));
  await clients.claim();
}

// The network comes first, so that a reload brings a new release.
async function page(request) {
  const fetched = fetch(request, { cache: "no-cache" });
  const late = new Promise((resolve) => setTimeout(resolve, PAGE_TIMEOUT_MS));
  const response = await Promise.race([fetched.catch(() => undefined), late]);
  const kept = () => caches.match("./", { cacheName: PREFIX + VERSION });
  return response?.ok ? response : ((await kept()) ?? fetched);
}

addEventListener("install", (event) => event.waitUntil(install()));
addEventListener("activate", (event) => event.waitUntil(activate()));
addEventListener("fetch", (event) => {
  const { request } = event;
  if (!request.url.startsWith(registration.scope)) return;
  const [path] = request.url.slice(registration.scope.length).split(/[?#]/);
  if (request.mode === "navigate" && ["", "index.html"].includes(path)) {
    event.respondWith(page(request));
  } else if (/^v\d+\//.test(path)) {
    event.respondWith(
      caches.match(request, { ignoreVary: true }).then((it) => it ?? fetch(request)),
    );
  }
});
