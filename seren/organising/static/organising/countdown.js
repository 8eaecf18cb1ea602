let skew;

// Counts from the server's time, since this computer's clock may be wrong.
export function tick() {
  for (const countdown of document.querySelectorAll("[data-ends]")) {
    const data = countdown.dataset;
    // The server's time comes in whole seconds. Keeping the last offset avoids a stutter.
    const offset = data.now - Date.now() / 1000;
    if (!data.synced && !(Math.abs(offset - skew) < 2)) skew = offset;
    data.synced = "yes";
    const now = Date.now() / 1000 + skew;
    const walking = now < data.starts;
    const left = Math.max(0, Math.ceil((walking ? data.starts : data.ends) - now));
    const seconds = String(left % 60).padStart(2, "0");
    countdown.querySelector("strong").textContent = `${Math.floor(left / 60)}:${seconds}`;
    const phase = walking ? data.walking : left ? data.talking : data.over;
    countdown.querySelector("span").textContent = phase;
  }
}

tick();
setInterval(tick, 250);
