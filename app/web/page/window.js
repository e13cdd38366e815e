// The program's window in the page: its frames, its address, its settings, and files in and out.

const settingsFile = '/home/settings.json',
    settingsKey = 'gridlens settings';
const startFile = '/share/gridlens/page/start.json';

/**
 * In place of the window.
 * @param {string} text
 */
function showMessage(text) {
    Object.assign(element('message'), {textContent: text, hidden: false});
}

/**
 * A browser may refuse a page its storage, in which case nothing is remembered.
 * @param {(storage: Storage) => void} use
 */
function withStorage(use) {
    try {
        use(localStorage);
    } catch {}
}

/**
 * With commas, colons and the like left as they are, to be read by people.
 * @param {string} link A JSON array of pairs.
 */
function addressOf(link) {
    const query = String(new URLSearchParams(JSON.parse(link)));
    return '#' + query.replace(/=(&|$)/g, '$1').replace(/%(2C|3A|2F|3D)/g, decodeURIComponent);
}

class PageWindow {
    /** @param {Program} program */
    constructor(program) {
        this.program = program;
        this.canvas = /** @type {HTMLCanvasElement} */ (element('canvas'));
        this.userFiles = new FileLog(program.FS);
        this.frameDue = this.restOver = this.addressDue = 0;
        this.lastFrameMs = performance.now();
        this.broken = this.pictured = this.presenting = this.unsaved = false;
        /** @type {string|undefined} */
        this.link = undefined;
        /** @type {string[]} The files that no link can reach, since the user brought them. */
        this.brought = [];
        this.setTyping = (/** @type {boolean} */ _) => {};
    }

    /** Starts the first launch, then listens. */
    open() {
        const {program, canvas} = this;
        this.userFiles.write([...carriedFiles('files'), ...carriedFiles('own-files')]);
        withStorage(storage => {
            const settings = storage.getItem(settingsKey);
            if (settings) program.FS.writeFile(settingsFile, settings);
        });
        const failure = program.start(this.addressed());
        if (failure) return this.fail(failure);

        const redraw = this.redraw.bind(this);
        followPointers(canvas, program, redraw);
        this.setTyping = followKeyboard(program, redraw);
        window.onresize = () => redraw();
        this.followDensity();
        window.onhashchange = () => {
            this.link = undefined;
            clearTimeout(this.addressDue);
            program.follow(this.addressed());
            redraw();
        };
        window.ondragover = event => event.preventDefault();
        window.ondrop = event => {
            event.preventDefault();
            this.bring([...(event.dataTransfer?.files ?? [])], paths => program.open(paths));
        };
        document.onfullscreenchange = () => {
            if (!document.fullscreenElement) program.stopPresenting();
            redraw();
        };
        document.onvisibilitychange = () =>
            withStorage(storage => {
                program.saveSettings();
                storage.setItem(settingsKey, new TextDecoder().decode(program.FS.readFile(settingsFile)));
            });
        window.onbeforeunload = event => void (this.unsaved && event.preventDefault());
        canvas.addEventListener('webglcontextlost', () =>
            this.fail('The browser took the graphics away, perhaps for lack of memory. Reload the page to go on.'),
        );
        element('message').hidden = true;
        redraw(true);
    }

    /** The link in the address, or else the one that the page was made with. */
    addressed() {
        const pairs = [...new URLSearchParams(location.hash.slice(1))],
            files = this.program.FS;
        const made = pairs.length === 0 && files.analyzePath(startFile).exists;
        return made ? new TextDecoder().decode(files.readFile(startFile)) : JSON.stringify(pairs);
    }

    /** Moving to another screen changes the density, and need not change the size. */
    followDensity() {
        matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener(
            'change',
            () => {
                this.followDensity();
                this.redraw();
            },
            {once: true},
        );
    }

    /** @param {boolean} [now] Rather than with the browser's next frame. */
    redraw(now) {
        if (now) this.draw();
        this.frameDue ||= requestAnimationFrame(() => {
            this.frameDue = 0;
            this.draw();
        });
    }

    draw() {
        if (this.broken) return;
        const {canvas} = this,
            nowMs = performance.now();
        const [width, height] = [canvas.clientWidth, canvas.clientHeight].map(side =>
            Math.round(side * devicePixelRatio),
        );
        if (width === 0 || height === 0) return;
        if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, {width, height});
        try {
            this.grant(this.program.frame(width, height, devicePixelRatio, (nowMs - this.lastFrameMs) / 1000));
        } catch (error) {
            this.fail(`gridlens has stopped (${error}). Reload the page to go on.`);
        }
        this.lastFrameMs = nowMs;
        for (const [path, bytes] of this.userFiles.changes(ownFolder)) {
            this.brought.push(path);
            download(path, bytes);
        }
    }

    /** @param {Wishes} wishes */
    grant({restSeconds, title, link, cursor, typing, presenting, unsaved, drawn}) {
        clearTimeout(this.restOver);
        if (restSeconds !== undefined && restSeconds < 0.02) this.redraw();
        else if (restSeconds !== undefined) this.restOver = setTimeout(() => this.redraw(), restSeconds * 1000);
        if (drawn && !this.pictured) performance.mark('first picture');
        this.pictured ||= drawn;
        if (document.title !== title) document.title = title;
        this.canvas.style.cursor = cursor;
        this.setTyping(typing);
        this.unsaved = unsaved;
        // Without the whole screen, as in a frame that is not allowed it, presenting still fills the page.
        if (presenting && !this.presenting) document.documentElement.requestFullscreen?.().catch(() => {});
        if (!presenting && this.presenting && document.fullscreenElement) document.exitFullscreen();
        this.presenting = presenting;

        // The address stays as it came until something is changed. Browsers limit how often it may be.
        if (link === undefined || link === this.link) return;
        clearTimeout(this.addressDue);
        if (this.link !== undefined) this.addressDue = setTimeout(() => this.updateAddress(), 300);
        this.link = link;
    }

    /** False where no link can lead to what is on show. */
    updateAddress() {
        const values = JSON.parse(this.link ?? '[]').flat();
        const reachable = !this.brought.some(path =>
            values.some((/** @type {string} */ value) => value.includes(path)),
        );
        if (location.protocol === 'about:') return false; // A frame that was given its text has no address.
        history.replaceState(null, '', location.href.split('#')[0] + (reachable ? addressOf(this.link ?? '[]') : ''));
        return reachable;
    }

    copyLink() {
        if (!this.updateAddress())
            return this.program.notify(
                'A link cannot hold files of your own. File ▸ Export saves a page that does.',
                true,
            );
        const copied = copyText(location.href);
        this.program.notify(
            copied ? 'Copied a link to this' : 'The browser would not copy the link; it is in the address bar',
            !copied,
        );
    }

    /**
     * Takes in the user's files.
     * @param {File[]} files
     * @param {(paths: string[]) => void} done
     */
    async bring(files, done) {
        const paths = [];
        for (const file of files) {
            try {
                const path = `${ownFolder}/${file.name}`;
                this.userFiles.write([[path, new Uint8Array(await file.arrayBuffer())]]);
                paths.push(path);
            } catch (error) {
                this.program.notify(`cannot read ${file.name}, which may be a folder or too large: ${error}`, true);
            }
        }
        this.brought.push(...paths);
        if (paths.length > 0) done(paths);
        this.redraw();
    }

    /** @param {string} why */
    fail(why) {
        this.broken = true;
        showMessage(why);
    }
}
