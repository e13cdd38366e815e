// Puts the viewer in the place of a cell's picture. Outputs may each have a frame of their own, so the carrier's copy of
// the viewer goes round by a channel. The browser keeps one too, for when that cell has been cleared or is not yet drawn.

/** @typedef {{viewers: Map<string, Promise<Blob>>, live: Map<Element, () => void>}} Shared */

/** A browser gives a page only some sixteen WebGL contexts. */
const mostLive = 6;
/** @type {Shared} */
const shared = Reflect.get(window, 'gridlensCells') ?? {viewers: new Map(), live: new Map()};
Reflect.set(window, 'gridlensCells', shared);

/** @param {string} base64 */
const blobOf = base64 => new Blob([Uint8Array.from(atob(base64), letter => letter.charCodeAt(0))]);
/** @param {Blob} packed */
const textOf = packed => new Response(packed.stream().pipeThrough(new DecompressionStream('gzip'))).text();

/** @param {(store: IDBObjectStore) => void} use */
async function withStore(use) {
    const opening = indexedDB.open('gridlens');
    opening.onupgradeneeded = () => opening.result.createObjectStore('viewers');
    opening.onsuccess = () => use(opening.result.transaction('viewers', 'readwrite').objectStore('viewers'));
}

/**
 * @param {string} name
 * @returns {Promise<Blob>}
 */
function seekViewer(name) {
    const channel = new BroadcastChannel(`gridlens ${name}`);
    /** @type {Blob|undefined} */
    let known;
    return new Promise(resolve => {
        const hear = (/** @type {unknown} */ news) => {
            if (news instanceof Blob) known = news;
            if (!known) return;
            resolve(known);
            if (news === 'wanted') channel.postMessage(known);
        };
        channel.onmessage = event => hear(event.data);
        channel.postMessage('wanted');
        withStore(store => {
            const reading = store.get(name);
            reading.onsuccess = () => hear(reading.result);
        }).catch(() => {});
    });
}

/**
 * @param {Element} place
 * @param {Promise<Blob>} viewer
 * @param {string} own
 */
async function bringToLife(place, viewer, own) {
    const mark = 'id="own-files">';
    const [page, files] = await Promise.all([viewer.then(textOf), textOf(blobOf(own))]);
    if (shared.live.has(place)) return;
    const still = [...place.children],
        frame = Object.assign(document.createElement('iframe'), {title: 'gridlens', allow: 'fullscreen *'});
    frame.setAttribute('sandbox', 'allow-scripts allow-downloads');
    frame.style.cssText = 'width: 100%; height: 640px; border: 0; border-radius: 6px';
    frame.srcdoc = page.replace(mark, () => mark + files);
    place.replaceChildren(frame);
    shared.live.set(place, () => place.replaceChildren(...still));
    for (const [other, rest] of shared.live) {
        const {top, bottom} = other.getBoundingClientRect();
        if (other.isConnected && (shared.live.size <= mostLive || (bottom > 0 && top < innerHeight))) continue;
        rest();
        shared.live.delete(other);
    }
}

/** @param {{place: string, own: string, name: string, viewer: string}} parts */
function showCell({place, own, name, viewer}) {
    const found = shared.viewers.get(name) ?? seekViewer(name);
    shared.viewers.set(name, found);
    if (viewer) {
        const packed = blobOf(viewer);
        new BroadcastChannel(`gridlens ${name}`).postMessage(packed);
        withStore(store => store.clear() && store.put(packed, name)).catch(() => {});
    }
    const watch = new IntersectionObserver(entries => {
        for (const {target, isIntersecting} of entries)
            if (isIntersecting && !shared.live.has(target)) bringToLife(target, found, own);
    });
    for (const each of document.getElementsByClassName(place)) watch.observe(each);
}
