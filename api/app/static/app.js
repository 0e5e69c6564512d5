// What every page needs before it is drawn: the theme, a clean address, and numbers for charts.
window.ceosim = (() => {
  const root = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)");
  const systemTheme = () => (system.matches ? "dark" : "light");

  function applyTheme() {
    root.dataset.theme = localStorage.getItem("ceosim-theme") ?? systemTheme();
    window.Quasar?.Dark.set(root.dataset.theme === "dark");
  }

  // Switching back to the system's theme follows the system again.
  function switchTheme() {
    const next = root.dataset.theme === "dark" ? "light" : "dark";
    if (next === systemTheme()) localStorage.removeItem("ceosim-theme");
    else localStorage.setItem("ceosim-theme", next);
    applyTheme();
  }

  function written(value, unit, options) {
    if (typeof value !== "number" || Number.isNaN(value)) return "–";
    return (value < 0 ? "-" : "") + unit + Math.abs(value).toLocaleString("en-US", options).replace("K", "k");
  }
  const short = (value, unit) => written(value, unit, { notation: "compact", maximumSignificantDigits: 4 });
  const whole = (value, unit) =>
    written(value, unit, { maximumFractionDigits: Math.abs(value) >= 100 ? 0 : unit ? 2 : 3 });

  // A link between a run's tabs takes along the day that the address holds by then.
  function keepDay(event) {
    const anchor = event.target.closest?.("a[data-keeps-day]");
    if (!anchor) return;
    const target = new URL(anchor.href);
    const day = new URLSearchParams(location.search).get("day");
    if (day === null) target.searchParams.delete("day");
    else target.searchParams.set("day", day);
    anchor.href = target;
  }

  // The address is a page's state. Whatever changes it tells the page's components and the server, as Back does.
  function withChanges(changes) {
    const target = new URL(location);
    for (const [name, value] of Object.entries(changes)) {
      if (value === null) target.searchParams.delete(name);
      else target.searchParams.set(name, value);
    }
    return target;
  }
  function announce(target) {
    dispatchEvent(new CustomEvent("ceosim-address", { detail: target.searchParams }));
    emitEvent("address", target.search.slice(1));
  }
  const preview = (changes) => announce(withChanges(changes));
  function go(changes, replace = false) {
    const target = withChanges(changes);
    if (target.href !== location.href) history[replace ? "replaceState" : "pushState"](null, "", target);
    announce(target);
  }
  addEventListener("popstate", () => announce(new URL(location)));

  // The token is in a cookie by now, and is kept out of the history and of copied links.
  const address = new URL(location);
  if (address.searchParams.has("token")) {
    address.searchParams.delete("token");
    history.replaceState(null, "", address);
  }
  applyTheme();
  system.addEventListener("change", applyTheme);
  addEventListener("storage", applyTheme);
  for (const type of ["click", "pointerdown"]) addEventListener(type, keepDay, true);
  return { applyTheme, switchTheme, go, preview, short, whole };
})();
