// The restored text is ordinary editable text in which the doubtful words are marked.
// Each restoration is a step in the browser's history, and keeps its corrections there.
const form = document.getElementById("restore");
const result = document.getElementById("result");
const menu = document.getElementById("spellings");
const editor = () => document.getElementById("restored");

function save() {
  if (history.state) sessionStorage.setItem(history.state, JSON.stringify([form.text.value, result.innerHTML]));
}

function load() {
  const saved = JSON.parse(sessionStorage.getItem(history.state));
  if (saved) [form.text.value, result.innerHTML] = saved;
  menu.hidden = true;
}

function beginStep(method) {
  history[method](`restore ${Date.now()} ${Math.random()}`, "");
  save();
}

function wordAtCaret() {
  const { anchorNode, focusNode } = getSelection();
  const word = anchorNode?.parentElement?.closest("#restored mark");
  return word?.contains(focusNode) ? word : null;
}

function spellingsOf(word) {
  return JSON.parse(word.dataset.spellings);
}

function select(word) {
  getSelection().setBaseAndExtent(word.firstChild, 0, word.lastChild, word.lastChild.length);
  word.scrollIntoView({ block: "nearest" });
}

function choose(word, spelling) {
  word.textContent = spelling;
  select(word);
  save();
}

function showMenu() {
  const word = wordAtCaret();
  menu.hidden = !word;
  if (!word) return;
  const buttons = spellingsOf(word).map(([spelling, chance]) => {
    const button = Object.assign(document.createElement("button"), { tabIndex: -1 });
    button.append(spelling, Object.assign(document.createElement("small"), { textContent: ` ${Math.round(100 * chance)}%` }));
    button.ariaPressed = spelling === word.textContent;
    button.addEventListener("click", () => choose(word, spelling));
    return button;
  });
  menu.replaceChildren(...buttons);
  const { left, bottom } = word.getBoundingClientRect();
  menu.style.left = "0";
  menu.style.left = `${Math.min(left, document.documentElement.clientWidth - menu.offsetWidth)}px`;
  menu.style.top = `${bottom + scrollY + 2}px`;
}

// The doubtful word after the caret, or before it.
function neighbour(isBack) {
  const caret = getSelection().getRangeAt(0);
  const words = [...editor().querySelectorAll("mark")].filter((word) => word.textContent && word !== wordAtCaret());
  const side = (word) => caret.comparePoint(word, 0);
  return isBack ? words.findLast((word) => side(word) < 0) : words.find((word) => side(word) >= 0);
}

result.addEventListener("keydown", (event) => {
  if (event.target !== editor()) return;
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const word = event.key === "Tab" ? neighbour(event.shiftKey) : wordAtCaret();
  if (word && event.key === "Tab") {
    select(word);
  } else if (word && step && String(getSelection()) === word.textContent) {
    const spellings = spellingsOf(word).map(([spelling]) => spelling);
    choose(word, spellings.at((spellings.indexOf(word.textContent) + step) % spellings.length));
  } else {
    return;
  }
  event.preventDefault();
});

result.addEventListener("click", async (event) => {
  if (event.target.id !== "copy") return;
  const said = event.target.nextElementSibling;
  await navigator.clipboard.writeText(editor().innerText).then(
    () => (said.textContent = "Copied."),
    () => (said.textContent = "The browser refused. Select the text and press Ctrl+C."),
  );
});

// Plain text only, or a word processor would paste the marks' colour too.
result.addEventListener("copy", (event) => {
  event.clipboardData.setData("text/plain", String(getSelection()));
  event.preventDefault();
});

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  try {
    const page = parsed(await ask(form.action, { method: "POST", body: new URLSearchParams(new FormData(form)) }));
    result.replaceChildren(...page.getElementById("result").childNodes);
    showFailure("");
    beginStep("pushState");
    editor()?.focus();
  } catch (error) {
    showFailure(error.message);
  }
  scrollTo(0, 0);
});

menu.addEventListener("mousedown", (event) => event.preventDefault()); // the caret stays in its word
result.addEventListener("focusout", () => (menu.hidden = true));
document.addEventListener("selectionchange", showMenu);
document.addEventListener("input", save);
addEventListener("popstate", load);
if (history.state) load();
else beginStep("replaceState");
