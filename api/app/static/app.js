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
  return { applyTheme, switchTheme, short, whole };
})();
