// Keys, typed text and the clipboard. A hidden text field has the focus, so that every way of typing works.

const onApple = /Mac|iPhone|iPad/.test(navigator.userAgent);

/**
 * As Dear ImGui names it. A letter is the one on the key, and all else goes by its place.
 * @param {KeyboardEvent} event
 */
function keyName(event) {
    if (/^[a-z]$/i.test(event.key)) return event.key.toUpperCase();
    return event.code
        .replace(/^(Key|Digit)/, '')
        .replace(/^(Arrow|Bracket)(.*)/, '$2$1')
        .replace('Numpad', 'Keypad');
}

/** @param {string} text */
function copyText(text) {
    const field = /** @type {HTMLTextAreaElement} */ (element('keys'));
    field.value = text;
    field.select();
    const copied = document.execCommand('copy'); // The newer call is missing from a page that came by plain http.
    field.value = '';
    return copied;
}

/**
 * @param {Program} program
 * @param {(now?: boolean) => void} redraw
 * @returns {(typing: boolean) => void} To be told whether a text field of the program's is open.
 */
function followKeyboard(program, redraw) {
    const field = /** @type {HTMLTextAreaElement} */ (element('keys'));
    const takeFocus = () => field.focus({preventScroll: true});

    field.onkeydown = field.onkeyup = event => {
        const name = keyName(event),
            down = event.type === 'keydown',
            typing = field.inputMode !== 'none';
        const chord = (onApple ? event.metaKey : event.ctrlKey) && !event.altKey;
        program.modifiers(event.ctrlKey, event.shiftKey, event.altKey, event.metaKey);
        redraw();
        // These stay the browser's: its zoom, its tools, and outside a text field reloading and leaving the page.
        const its = chord
            ? ['Equal', 'Minus', '0', 'V', ...(typing ? [] : ['R'])]
            : ['F5', 'F12', ...(typing ? [] : ['Tab'])];
        if (down && (its.includes(name) || event.isComposing)) return;
        if (
            chord
                ? /^([ACEORSXYZ]|Period|\w+Arrow|Backspace|Home|End)$/.test(name)
                : event.key.length > 1 && !event.altKey
        )
            event.preventDefault();
        program.key(name, down);
        if (event.metaKey) program.key(name, false); // macOS tells of no key that is let go under Command.
        if (chord) redraw(true);
    };
    field.oninput = event => {
        if (/** @type {InputEvent} */ (event).isComposing) return;
        program.type(field.value);
        field.value = '';
        redraw();
    };
    field.addEventListener('compositionend', event => field.oninput?.(event));
    field.onpaste = event => {
        event.preventDefault();
        program.paste(event.clipboardData?.getData('text/plain') ?? '');
        redraw();
    };
    field.onfocus = field.onblur = event => {
        program.focus(event.type === 'focus');
        redraw();
    };
    element('canvas').onmousedown = event => {
        event.preventDefault();
        takeFocus();
    };
    if (window === top) takeFocus();

    return typing => {
        const mode = typing ? 'text' : 'none';
        if (field.inputMode !== mode) field.inputMode = mode;
        if (typing && document.hasFocus()) takeFocus();
    };
}
