// The files of a program in memory: those that the page carries, those that the user brings, and downloads.

const ownFolder = '/files';

/** @typedef {Array<[string, Uint8Array<ArrayBuffer>]>} FileContents */

/** @param {string} id */
function element(id) {
    return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} base64 */
function decoded(base64) {
    const text = atob(base64);
    const bytes = new Uint8Array(text.length);
    for (let i = 0; i < text.length; ++i) bytes[i] = text.charCodeAt(i);
    return bytes;
}

/**
 * The lines of such an element are a path and its contents by turns, in base64.
 * @param {string} id
 * @returns {FileContents}
 */
function carriedFiles(id) {
    const lines = (element(id).textContent ?? '').split('\n');
    return Array.from({length: lines.length >> 1}, (_, i) => [
        new TextDecoder().decode(decoded(lines[2 * i])),
        decoded(lines[2 * i + 1]),
    ]);
}

/** This page without its own files, for another page to be made of. */
function viewerText() {
    const copy = /** @type {HTMLElement} */ (document.documentElement.cloneNode(true));
    for (const part of copy.querySelectorAll('#own-files, #message')) part.replaceChildren();
    return '<!DOCTYPE html>\n' + copy.outerHTML;
}

/** What another party has seen of a program's files. */
class FileLog {
    /** @param {Files} files */
    constructor(files) {
        this.files = files;
        /** @type {Map<string, string>} */
        this.stamps = new Map();
    }

    /**
     * Writes files that the other party has sent, and takes their arrays for its own.
     * @param {FileContents} contents
     */
    write(contents) {
        for (const [path, bytes] of contents) {
            this.files.mkdirTree(path.slice(0, path.lastIndexOf('/')));
            if (this.files.analyzePath(path).exists) this.files.unlink(path); // So that its number changes too.
            this.files.writeFile(path, bytes, {canOwn: true});
            this.isNew(path);
        }
    }

    /**
     * Copies of those in or below a folder that it has not seen.
     * @param {string} folder
     * @returns {FileContents}
     */
    changes(folder) {
        return this.files.readdir(folder).flatMap(name => {
            const path = folder === '/' ? `/${name}` : `${folder}/${name}`;
            if (['.', '..'].includes(name) || ['/dev', '/proc', '/tmp'].includes(path)) return [];
            if (this.files.isDir(this.files.stat(path).mode)) return this.changes(path);
            return this.isNew(path) ? [[path, this.files.readFile(path)]] : [];
        });
    }

    /** @param {string} path */
    isNew(path) {
        const {ino, size, mtime} = this.files.stat(path);
        const stamp = `${ino} ${size} ${mtime.getTime()}`,
            old = this.stamps.get(path);
        this.stamps.set(path, stamp);
        return stamp !== old;
    }
}

/**
 * @param {string} path
 * @param {Uint8Array<ArrayBuffer>} bytes
 */
function download(path, bytes) {
    const anchor = document.createElement('a');
    anchor.href = URL.createObjectURL(new Blob([bytes], {type: 'application/octet-stream'}));
    anchor.download = path.slice(path.lastIndexOf('/') + 1);
    anchor.click();
    setTimeout(() => URL.revokeObjectURL(anchor.href), 60_000);
}

/**
 * Asks the user for files with these endings.
 * @param {string} endings
 * @param {(files: File[]) => void} done
 */
function chooseFiles(endings, done) {
    const input = Object.assign(document.createElement('input'), {type: 'file', accept: endings, multiple: true});
    input.onchange = () => done([...(input.files ?? [])]);
    input.click();
}
