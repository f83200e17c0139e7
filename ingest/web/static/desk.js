// Conveniences only: every page works without them.

// A key presses or focuses the control that names it.
addEventListener("keydown", (event) => {
  if (event.key === "Escape") {
    document.querySelectorAll(".confirm[open]").forEach((box) => (box.open = false));
    if (event.target.matches("input")) event.target.blur();
  }
  const typing = event.target.matches("input:not([type=checkbox]), textarea, select");
  if (typing || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  const control = document.querySelector(`[data-key="${CSS.escape(event.key.toLowerCase())}"]`);
  if (!control) return;
  event.preventDefault();
  control.matches("input") ? control.focus() : control.click();
});

addEventListener("click", (event) => {
  document.querySelectorAll(".confirm[open]").forEach((box) => (box.open = box.contains(event.target)));
});

// A decision is sent once, and the list comes back where it was.
addEventListener("submit", (event) => {
  if (event.target.method !== "post" || event.submitter?.name === "download") return;
  if (document.body.classList.contains("busy")) return event.preventDefault();
  document.body.classList.add("busy");
  if (event.target.closest(".change, .lines, .toast")) sessionStorage.place = JSON.stringify([location.pathname, scrollY]);
});

addEventListener("pageshow", () => {
  document.body.classList.remove("busy");
  const [path, height] = JSON.parse(sessionStorage.place ?? "[]");
  delete sessionStorage.place;
  if (path === location.pathname) scrollTo(0, height);
});

async function followJob() {
  const box = document.querySelector("#job[data-running]");
  if (!box) return;
  try {
    const page = new DOMParser().parseFromString(await (await fetch(location.href)).text(), "text/html");
    const fresh = page.querySelector("#job[data-running]");
    if (!fresh) return location.reload();
    if (box.innerHTML !== fresh.innerHTML) box.replaceChildren(...fresh.childNodes);
  } catch {
    // The server may be restarting: ask again.
  }
  setTimeout(followJob, 700);
}
followJob();
