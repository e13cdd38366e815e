// What the compiled program offers the page's script, and what it asks of it.

interface Files {
    readdir(path: string): string[];
    stat(path: string): {mode: number; ino: number; size: number; mtime: Date};
    isDir(mode: number): boolean;
    analyzePath(path: string): {exists: boolean};
    mkdirTree(path: string): void;
    chdir(path: string): void;
    unlink(path: string): void;
    readFile(path: string): Uint8Array<ArrayBuffer>;
    writeFile(path: string, contents: Uint8Array | string, options?: {canOwn: boolean}): void;
}

/** See run/web/wire.hpp. */
interface Parcel {
    arrays: Uint8Array<ArrayBuffer>[];
    moved: ArrayBuffer[];
}

/** See run/web/worker.cpp. */
interface Listener {
    onNews(parcel: Parcel): void;
    onProgress(stage: number, fraction: number): void;
    onStopped(why: string): void;
}

/** What a frame leaves for the browser to do; see web/page.cpp. */
interface Wishes {
    restSeconds: number | undefined;
    title: string;
    link: string | undefined;
    cursor: string;
    typing: boolean;
    presenting: boolean;
    unsaved: boolean;
    drawn: boolean;
}

interface Program {
    FS: Files;
    memoryBytes(): number;
    perform(errand: Parcel): void;

    // web/page.cpp
    start(link: string): string;
    follow(link: string): void;
    frame(width: number, height: number, scale: number, seconds: number): Wishes;
    open(paths: string[]): void;
    chosen(path: string): void;
    notify(text: string, failed: boolean): void;
    stopPresenting(): void;
    saveSettings(): void;
    state(): string;

    // web/input.cpp
    pointer(x: number, y: number, finger: boolean): void;
    pointerGone(): void;
    button(index: number, down: boolean): void;
    wheel(x: number, y: number): void;
    gesture(x: number, y: number, zoom: number): void;
    modifiers(ctrl: boolean, shift: boolean, alt: boolean, meta: boolean): void;
    key(name: string, down: boolean): void;
    type(text: string): void;
    paste(text: string): void;
    focus(held: boolean): void;
}

declare function createProgram(options: {
    host: object;
    stdin: () => null;
    instantiateWasm: (imports: WebAssembly.Imports, done: (instance: WebAssembly.Instance) => void) => void;
}): Promise<Program>;
