// The service worker. Each release lives in a folder named by its hash, so cached parts of two releases cannot mix.

/** Filled in when the site is built. */
declare const RELEASE: { id: string; files: string[]; onDemand: string[] };

const worker = self as unknown as ServiceWorkerGlobalScope;
const PREFIX = `podfit ${worker.registration.scope} `;
const CACHE = PREFIX + RELEASE.id;
/** How long the host gets to answer before the offline copy is used. */
const PATIENCE_MS = 3000;

async function dropOlderReleases(): Promise<void> {
  const older = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== CACHE);
  await Promise.all(older.map((name) => caches.delete(name)));
  await worker.clients.claim();
}

/** The page itself comes from the host when that is well, so that a new release is noticed. */
async function navigate(request: Request, cache: Cache): Promise<Response> {
  const [fresh, copy] = [fetch(request), await cache.match("./")];
  if (!copy) {
    return fresh;
  }
  const late = new Promise<Response>((resolve) => setTimeout(resolve, PATIENCE_MS, copy));
  return Promise.race([fresh.then((reply) => (reply.status >= 500 ? copy : reply)).catch(() => copy), late]);
}

async function respond(request: Request): Promise<Response> {
  const cache = await caches.open(CACHE);
  return request.mode === "navigate" ? navigate(request, cache) : ((await cache.match(request)) ?? fetch(request));
}

/** Adds a file that the page has come to need. */
async function remember(url: unknown): Promise<void> {
  const cache = await caches.open(CACHE);
  const file = RELEASE.onDemand.find((own) => new URL(own, worker.registration.scope).href === url);
  if (file && !(await cache.match(file))) {
    await cache.add(file);
  }
}

worker.addEventListener("install", (event) => {
  const requests = RELEASE.files.map((file) => new Request(file, { cache: file === "./" ? "reload" : "default" }));
  event.waitUntil(
    caches
      .open(CACHE)
      .then((cache) => cache.addAll(requests))
      .then(() => worker.skipWaiting()),
  );
});
worker.addEventListener("activate", (event) => {
  event.waitUntil(dropOlderReleases());
});
worker.addEventListener("message", (event) => {
  event.waitUntil(remember(event.data));
});
worker.addEventListener("fetch", (event) => {
  event.respondWith(respond(event.request));
});

export {};
