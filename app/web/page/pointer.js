// The mouse, trackpads and fingers.

/**
 * A wheel moves in notches along one axis, and a trackpad in small steps along both.
 * @param {WheelEvent & {wheelDeltaY?: number}} event
 * @returns {number} The notches turned away from the user; 0 for a trackpad.
 */
function notchesOf(event) {
    if (event.deltaMode !== WheelEvent.DOM_DELTA_PIXEL) return -(event.deltaY || event.deltaX) / 3;
    const steps = event.wheelDeltaY ?? 0,
        perNotch = 120;
    if (event.deltaX !== 0 || steps === 0) return 0;
    // Some browsers divide a notch by the page's scale.
    const notches = [steps, steps * devicePixelRatio].map(each => each / perNotch);
    return Math.round(notches.find(each => Math.abs(each) > 0.9 && Math.abs(each - Math.round(each)) < 0.01) ?? 0);
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Program} program
 * @param {(now?: boolean) => void} redraw
 */
function followPointers(canvas, program, redraw) {
    /** @type {Map<number, PointerEvent>} */
    const fingers = new Map();
    let pinching = false,
        trackpadMs = -Infinity,
        pinchScale = 1;
    const scale = () => canvas.width / canvas.clientWidth;

    /** @param {MouseEvent} event */
    function point(event) {
        program.modifiers(event.ctrlKey, event.shiftKey, event.altKey, event.metaKey);
        program.pointer(
            event.clientX * scale(),
            event.clientY * scale(),
            'pointerType' in event && event.pointerType === 'touch',
        );
    }

    function pair() {
        const [a, b] = fingers.values();
        return {
            x: ((a.clientX + b.clientX) / 2) * scale(),
            y: ((a.clientY + b.clientY) / 2) * scale(),
            apart: Math.max(Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY), 1),
        };
    }

    /** @param {PointerEvent} event */
    function onPointer(event) {
        const lifted = event.type === 'pointerup' || event.type === 'pointercancel';
        const before = fingers.size === 2 ? pair() : undefined;
        if (event.pointerType === 'touch')
            lifted ? fingers.delete(event.pointerId) : fingers.set(event.pointerId, event);
        if (fingers.size > 1 && !pinching) {
            pinching = true;
            program.pointerGone(); // The first finger is no click after all.
            program.button(0, false);
        }
        if (pinching) {
            pinching = fingers.size > 0;
            if (fingers.size !== 2) return;
            const now = pair();
            program.pointer(now.x, now.y, true);
            if (before) program.gesture(now.x - before.x, now.y - before.y, now.apart / before.apart);
        } else {
            event.type === 'pointercancel' ? program.pointerGone() : point(event);
            for (const index of [0, 1, 2]) program.button(index, ((event.buttons >> index) & 1) !== 0);
        }
        if (event.type === 'pointerdown') canvas.setPointerCapture(event.pointerId);
        // A keyboard on the screen, and a dialog for files, open only from within the event that asked for them.
        redraw(lifted);
    }
    canvas.onpointerdown = canvas.onpointermove = canvas.onpointerup = canvas.onpointercancel = onPointer;
    canvas.onpointerleave = event => {
        if (event.pointerType !== 'touch') program.pointerGone();
        redraw();
    };
    canvas.oncontextmenu = event => event.preventDefault();

    canvas.addEventListener(
        'wheel',
        event => {
            if (window !== top && !document.hasFocus()) return; // The page around this one scrolls until it is clicked.
            event.preventDefault();
            // A trackpad's step can happen to be as long as a notch.
            const notches = event.timeStamp - trackpadMs > 250 ? notchesOf(event) : 0;
            point(event);
            if (notches !== 0) {
                program.wheel(0, notches);
            } else if (event.ctrlKey) {
                // How a pinch is told.
                program.modifiers(false, false, false, false);
                program.gesture(0, 0, Math.exp(-event.deltaY / 100));
            } else {
                program.gesture(-event.deltaX * scale(), -event.deltaY * scale(), 1);
            }
            if (notches === 0) trackpadMs = event.timeStamp;
            redraw();
        },
        {passive: false},
    );

    // Safari tells a trackpad's pinch in events of its own.
    for (const type of ['gesturestart', 'gesturechange']) {
        canvas.addEventListener(type, event => {
            const now = /** @type {Event & {scale: number}} */ (event).scale;
            event.preventDefault();
            if (type === 'gesturechange' && fingers.size === 0) program.gesture(0, 0, now / pinchScale);
            pinchScale = now;
            redraw();
        });
    }
}
