// Keeps the Status page current while it is in view, without moving the reader's place.
const shown = document.getElementById("status");
const controls = () => [...shown.querySelectorAll("a, button, summary")];
let latest = shown.innerHTML;
let timer;

function show(fresh) {
  shown.dataset.seconds = fresh.dataset.seconds;
  if (fresh.innerHTML === latest) return;
  latest = fresh.innerHTML;
  const open = [...shown.querySelectorAll("details[open]")].map((one) => one.dataset.key);
  const focused = controls().indexOf(document.activeElement);
  const label = document.activeElement.textContent;
  shown.replaceChildren(...fresh.childNodes);
  for (const one of shown.querySelectorAll("details")) one.open = open.includes(one.dataset.key);
  if (controls()[focused]?.textContent === label) controls()[focused].focus({ preventScroll: true });
}

async function refresh() {
  // A selection is text that the reader is about to copy.
  if (!document.hidden && getSelection().isCollapsed) {
    try {
      show(parsed(await ask(location.href)).getElementById("status"));
      showFailure("");
    } catch (error) {
      showFailure(`${error.message} What you see may be out of date.`);
    }
  }
  plan();
}

function plan() {
  clearTimeout(timer);
  timer = setTimeout(refresh, 1000 * shown.dataset.seconds);
}

document.addEventListener("visibilitychange", refresh);
plan();
