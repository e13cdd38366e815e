// This one script is the page's and every worker's.

async function openPage() {
    const supply = new WorkerSupply();
    const parsed = new Promise(resolve => addEventListener('DOMContentLoaded', resolve));
    const packed = new Blob([decoded(element('program').textContent ?? '')]).stream();
    const headers = {'Content-Type': 'application/wasm'};
    const module = await WebAssembly.compileStreaming(
        new Response(packed.pipeThrough(new DecompressionStream('gzip')), {headers}),
    );
    supply.provide(module);

    const program = await instantiate(module, {
        remote: (/** @type {Listener} */ listener) => new Remote(supply, program.FS, listener),
        wake: () => page.redraw(),
        copyText,
        copyLink: () => page.copyLink(),
        chooseFiles: (/** @type {string} */ endings) =>
            chooseFiles(endings, files => page.bring(files, paths => program.chosen(paths[0]))),
        onApple,
    });
    const page = new PageWindow(program);
    await parsed;
    page.open();
    Object.assign(window, {gridlens: {state: () => JSON.parse(program.state())}});
}

if (typeof document === 'undefined') {
    serveErrands();
} else {
    openPage().catch(error =>
        showMessage(`gridlens cannot start here. It needs a browser from 2023 or later. (${error})`),
    );
}
