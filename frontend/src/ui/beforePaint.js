try {
  document.documentElement.dataset.theme = localStorage.getItem("playhead.theme") ?? "system";
} catch {
  // Storage is blocked, so the system's theme applies.
}

// A font is unpacked at its first use. Left until then, the first screen would be laid out twice: without it, and with.
document.fonts.load('1em "Inter Variable"').catch(() => {});
