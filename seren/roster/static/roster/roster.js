// A corrected column takes effect at once, so that Import never follows a stale preview.
const columns = document.getElementById("columns");
columns?.addEventListener("change", () => columns.requestSubmit());

document.getElementById("print")?.addEventListener("click", () => print());
