// Errands run in Web Workers, each with its own instance of the program and a copy of the window's files.

/** An errand that has been cancelled may end by itself until it is this old, which is cheaper than a new worker. */
const graceMs = 400;
/** WebAssembly never gives memory back, so a worker that has grown past this is replaced. */
const mostIdleBytes = 768 * 2 ** 20;

/**
 * @param {WebAssembly.Module} module
 * @param {object} host What the program may call.
 * @returns {Promise<Program>}
 */
function instantiate(module, host) {
    return new Promise((resolve, reject) => {
        createProgram({
            host,
            stdin: () => null,
            instantiateWasm: (imports, done) => void WebAssembly.instantiate(module, imports).then(done, reject),
        }).then(program => {
            program.FS.mkdirTree(ownFolder);
            program.FS.chdir(ownFolder);
            resolve(program);
        }, reject);
    });
}

/**
 * postMessage would copy it all at once, and the page would stand still for that long.
 * @param {Uint8Array} array
 * @param {() => boolean} wanted
 */
async function copyBetweenFrames(array, wanted) {
    const partBytes = 8 * 2 ** 20,
        copy = new Uint8Array(array.length);
    for (let at = 0; at < array.length && wanted(); at += partBytes) {
        copy.set(array.subarray(at, at + partBytes), at);
        await new Promise(resolve => setTimeout(resolve));
    }
    return copy;
}

/** Starts workers. The first starts at once, while the program is still being compiled. */
class WorkerSupply {
    constructor() {
        this.url = URL.createObjectURL(new Blob([element('script').textContent ?? ''], {type: 'text/javascript'}));
        this.ready = [new Worker(this.url)];
        /** @type {WebAssembly.Module|undefined} */
        this.module = undefined;
    }

    /** @param {WebAssembly.Module} module */
    provide(module) {
        this.module = module;
        for (const worker of this.ready) worker.postMessage({module});
    }

    take() {
        const ready = this.ready.pop(),
            worker = ready ?? new Worker(this.url);
        if (!ready) worker.postMessage({module: this.module});
        return worker;
    }
}

/** The window's end of one worker. It is given an errand only once the last has ended. */
class Remote {
    /**
     * @param {WorkerSupply} supply
     * @param {Files} files
     * @param {Listener} listener
     */
    constructor(supply, files, listener) {
        this.supply = supply;
        this.listener = listener;
        this.log = new FileLog(files);
        /** @type {Worker|undefined} */
        this.worker = undefined;
        this.startedMs = this.stopping = 0;
    }

    /**
     * @param {Parcel} errand
     * @param {boolean} makesPage
     */
    start(errand, makesPage) {
        if (!this.worker) {
            this.worker = this.supply.take();
            this.worker.onmessage = event => this.hear(event.data);
            this.worker.onerror = event => this.fail(event.message ?? 'the browser would not start a worker');
        }
        const files = this.log.changes('/');
        if (makesPage) files.push(['/share/gridlens/viewer.html', new TextEncoder().encode(viewerText())]);
        this.startedMs = performance.now();
        const {worker} = this;
        const send = async () => {
            for (const [index, array] of errand.arrays.entries()) {
                if (errand.moved.includes(array.buffer)) continue;
                errand.arrays[index] = await copyBetweenFrames(array, () => this.worker === worker);
                errand.moved.push(errand.arrays[index].buffer);
            }
            worker.postMessage({errand, files}, [...errand.moved, ...files.map(([, bytes]) => bytes.buffer)]);
        };
        send().catch(error => this.worker === worker && this.fail(String(error)));
    }

    stop() {
        this.stopping = setTimeout(
            () => {
                this.dismiss();
                this.listener.onStopped('');
            },
            this.startedMs + graceMs - performance.now(),
        );
    }

    /** @param {{stage?: number, fraction: number, news?: Parcel, ended?: {files: FileContents, large: boolean, ms: number}}} message */
    hear({stage, fraction, news, ended}) {
        if (stage !== undefined) this.listener.onProgress(stage, fraction);
        if (ended) {
            clearTimeout(this.stopping);
            performance.measure('errand', {end: performance.now(), duration: ended.ms});
            this.log.write(ended.files);
            if (ended.large) this.dismiss();
        }
        if (news) this.listener.onNews(news);
    }

    /** @param {string} why */
    fail(why) {
        this.dismiss();
        this.listener.onStopped(
            `the browser stopped this work, perhaps for lack of memory; try a smaller launch (${why})`,
        );
    }

    dismiss() {
        clearTimeout(this.stopping);
        if (this.worker) this.worker.onmessage = this.worker.onerror = null;
        this.worker?.terminate();
        this.worker = undefined;
        this.log.stamps.clear();
    }
}

/** The worker's end. Its first message brings the program. */
function serveErrands() {
    /** @type {Promise<{program: Program, log: FileLog}>} */
    let started;
    /** @type {(news: Parcel, last: boolean, ms: number) => void} */
    let tell;
    const host = {
        progress: (/** @type {number} */ stage, /** @type {number} */ fraction) => postMessage({stage, fraction}),
        tell: (/** @type {Parcel} */ news, /** @type {boolean} */ last, /** @type {number} */ ms) =>
            tell(news, last, ms),
    };
    self.onmessage = async ({data: {module, errand, files}}) => {
        if (module) started = instantiate(module, host).then(program => ({program, log: new FileLog(program.FS)}));
        if (!errand) return;
        try {
            const {program, log} = await started;
            log.write(files);
            tell = (news, last, ms) => {
                const ended = last && {
                    files: log.changes(ownFolder),
                    large: program.memoryBytes() > mostIdleBytes,
                    ms,
                };
                postMessage({news, ended}, {transfer: news.moved});
            };
            program.perform(errand);
        } catch (error) {
            reportError(error);
        }
    };
}
