// "Keep this input". Each kept input has its own key in local storage, and only the tab that holds the key's lock
// writes to it, so two tabs never overwrite each other's text.

export const PASTE = "podfit.1.paste";
/** After a reload, the page before may take a moment to let go of its lock. */
const HANDOVER_MS = 300;

/** A frame may share storage with the tab around it, and must neither show nor change that tab's input. */
export const isEmbedded = self !== top && location.hash.startsWith("#/embed/");

interface Held {
  key: string;
  /** What this tab last stored under the key. */
  json: string;
  release: () => void;
}

/** Storage throws where it is blocked or full. */
export function attempt<Result>(act: () => Result): Result | undefined {
  try {
    return act();
  } catch {
    return undefined;
  }
}

function keptKeys(): string[] {
  const keys = attempt(() => Object.keys(localStorage)) ?? [];
  return keys.filter((key) => key === PASTE || key.startsWith(`${PASTE}.`)).sort();
}

/** Resolves to a function that lets go, or to nothing if another tab has the lock. Plain HTTP has no locks. */
function lock(key: string, options: LockOptions): Promise<(() => void) | undefined> {
  if (!(navigator.locks as LockManager | undefined)) {
    return Promise.resolve(() => undefined);
  }
  return new Promise((resolve) => {
    const hold = (granted: Lock | null): Promise<void> | void =>
      granted ? new Promise<void>((release) => resolve(release)) : resolve(undefined);
    navigator.locks.request(key, options, hold).catch(() => resolve(undefined));
  });
}

export class KeptInput {
  private held: Held | undefined;

  /** Takes back this tab's kept input. A new tab takes the first that no other has, or else a copy of the first. */
  async open(): Promise<void> {
    const own = attempt(() => sessionStorage.getItem(PASTE));
    const keys = isEmbedded ? [] : keptKeys();
    // The tab that links to the next kept input says which, since without locks all of them look free.
    const wanted = /^#\/kept\/(.*)/.exec(location.hash)?.[1];
    keys.sort((one, other) => Number(other === wanted) - Number(one === wanted));
    for (const key of keys.filter((key) => !own || localStorage.getItem(key) === own)) {
      const release = await lock(key, own ? { signal: AbortSignal.timeout(HANDOVER_MS) } : { ifAvailable: true });
      if (release) {
        this.held = { key, json: localStorage.getItem(key) ?? "", release };
        break;
      }
    }
    const key = this.held?.key ?? keys[0];
    if (!own && key) {
      attempt(() => sessionStorage.setItem(PASTE, localStorage.getItem(key) ?? ""));
    }
    // Without locks, another tab may write to this tab's key. This one then moves its text to a key of its own.
    addEventListener("storage", ({ key, newValue }) => {
      if (this.held?.key === key && newValue !== this.held.json) {
        const { json, release } = this.held;
        release();
        this.held = undefined;
        this.write(json);
      }
    });
  }

  isHeld(): boolean {
    return this.held !== undefined;
  }

  /** Returns whether there was room. */
  write(json: string): boolean {
    const held = (this.held ??= this.takeFreeKey());
    const store = (): boolean => {
      localStorage.setItem(held.key, json);
      held.json = json;
      return true;
    };
    return attempt(store) ?? false;
  }

  forget(): void {
    const { held } = this;
    this.held = undefined;
    if (held) {
      attempt(() => localStorage.removeItem(held.key));
      held.release();
    }
  }

  /** The keys of the other kept inputs, starting with the one after this tab's. */
  others(): string[] {
    const keys = keptKeys();
    const own = keys.indexOf(this.held?.key ?? "");
    return [...keys.slice(own + 1), ...keys.slice(0, Math.max(own, 0))];
  }

  private takeFreeKey(): Held {
    const key = keptKeys().includes(PASTE) ? `${PASTE}.${String(Date.now())}` : PASTE;
    const locked = lock(key, {});
    return { key, json: "", release: (): void => void locked.then((release) => release?.()) };
  }
}
