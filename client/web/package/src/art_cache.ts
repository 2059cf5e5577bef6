// Keeps each server's map, images and sounds in IndexedDB. Without that, they are only fetched again.

const mostBytes = 64 * 2 ** 20;
const store = 'assets';

interface Kept {
  server: string;
  hash: string;
  keptAt: number;
  content: Uint8Array;
}

function finished<Result>(request: IDBRequest<Result>): Promise<Result> {
  return new Promise((resolve, reject) => {
    request.addEventListener('success', () => resolve(request.result));
    request.addEventListener('error', () => reject(request.error));
  });
}

export class ArtCache {
  readonly #server: string;
  readonly #assets = new Map<string, Uint8Array>();
  #database: IDBDatabase | undefined;

  constructor(server: string) {
    this.#server = server;
  }

  /** Reads all that there is, as the client cannot wait for it later. The oldest give way. */
  async open(): Promise<void> {
    try {
      const opening = indexedDB.open('statecraft', 1);
      opening.addEventListener('upgradeneeded', () => opening.result.createObjectStore(store, { keyPath: ['server', 'hash'] }));
      this.#database = await finished(opening);
      const assets = this.#database.transaction(store, 'readwrite').objectStore(store);
      const all: Kept[] = await finished(assets.getAll(IDBKeyRange.bound([this.#server], [this.#server, []])));
      let bytes = 0;
      for (const { hash, content } of all.toSorted((one, other) => other.keptAt - one.keptAt)) {
        bytes += content.length;
        if (bytes <= mostBytes) this.#assets.set(hash, content);
        else assets.delete([this.#server, hash]);
      }
    } catch {
      this.close();
    }
  }

  load(hash: string): Uint8Array | undefined {
    return this.#assets.get(hash);
  }

  keep(hash: string, content: Uint8Array): void {
    this.#assets.set(hash, content);
    const kept: Kept = { server: this.#server, hash, keptAt: Date.now(), content };
    try {
      this.#database?.transaction(store, 'readwrite').objectStore(store).put(kept);
    } catch {
      this.close();
    }
  }

  close(): void {
    this.#database?.close();
    this.#database = undefined;
  }
}
