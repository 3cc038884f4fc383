try {
  document.documentElement.dataset.theme = localStorage.getItem("playhead.theme") ?? "system";
} catch {
  // Storage is blocked, so the system's theme applies.
}
