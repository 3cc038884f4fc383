// Runs in the page, before the app. Times are taken in the browser, so they leave out the driver's own delays.
window.stopwatch = {
  inputAt: 0,

  /** Milliseconds from the last input, or else the start of navigation, until the inspector has painted `text`. */
  untilPainted(text) {
    this.result = new Promise((resolve) => {
      const observer = new MutationObserver(() => {
        const inspector = document.querySelector('[aria-label="Selected step"] [role="tabpanel"]');
        if (!inspector?.textContent.includes(text)) return;
        observer.disconnect();
        // A task queued from an animation frame runs when that frame has been painted.
        requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - this.inputAt)));
      });
      observer.observe(document, { childList: true, subtree: true, characterData: true });
      setTimeout(() => resolve(null), 30_000);
    });
  },

  /** Until the returned function is called, which gives the frames' lengths and the most elements seen. */
  watchFrames() {
    const elements = document.getElementsByTagName("*");
    const seen = { frames: [], elements: 0 };
    let last;
    let request = requestAnimationFrame(function onFrame(now) {
      if (last) seen.frames.push(now - last);
      last = now;
      seen.elements = Math.max(seen.elements, elements.length);
      request = requestAnimationFrame(onFrame);
    });
    return () => {
      cancelAnimationFrame(request);
      return seen;
    };
  },
};

addEventListener("keydown", (event) => (window.stopwatch.inputAt = event.timeStamp), true);
