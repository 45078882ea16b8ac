// Runs before the home page is shown, in a language that the oldest browser can read. It turns away one that is too old.
// It hides the home page from a visitor whose link leads elsewhere, since a tap on it would drop that link.
(function () {
  /** @param {string} state */
  function enter(state) {
    document.documentElement.className = state;
    /** @type {HTMLElement} */ (document.getElementById(state)).removeAttribute("hidden");
  }
  if (typeof WebAssembly !== "object" || typeof Worker !== "function" || !("at" in Array.prototype)) enter("too-old");
  else if (/^#\/./.test(location.hash)) enter("loading");
})();
