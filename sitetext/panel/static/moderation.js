// Each waiting value has a search box, which fills its list and steers it.
// Tab visits only the search boxes, so that no Enter after it can press a button unseen.
const TYPING_PAUSE_MS = 120;

for (const form of document.querySelectorAll("form.pending")) {
  const { search, match } = form.elements;
  const stops = [search, ...form.querySelectorAll("[role=toolbar] :is(button, input)")];
  const suggestions = [...match.options].map((option) => [option.text, option.value]);
  const preselected = match.value;
  const say = (message) => showFailure(message, form.querySelector("[role=alert]"));
  let listedFor = ""; // the text that the list answers
  let filling = { text: null };
  let timer;

  async function load(text) {
    const found = JSON.parse(await ask(`${form.dataset.choices}&search=${encodeURIComponent(text)}`));
    if (text !== search.value.trim()) return;
    const chosen = text === listedFor ? match.value : text ? found[0]?.[1] : preselected;
    const choices = new Map([...(text ? [] : suggestions), ...found].map(([name, value]) => [value, name]));
    match.replaceChildren(...[...choices].map(([value, name]) => new Option(name, value)));
    match.value = chosen ?? "";
    listedFor = text;
    say(text && !found.length ? "The catalogue has nothing like that." : "");
  }

  // Resolves when the list answers what is typed, or the failure is shown.
  function fill() {
    const text = search.value.trim();
    if (filling.text !== text) {
      const done = load(text).catch((error) => {
        filling = { text: null };
        say(`The catalogue cannot be searched. ${error.message}`);
      });
      filling = { text, done };
    }
    return filling.done;
  }

  form.addEventListener("focusin", () => filling.text === null && fill());
  if (form.contains(document.activeElement)) fill();
  search.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(fill, TYPING_PAUSE_MS);
  });

  // A quick Enter must not accept what was chosen before the typing.
  form.addEventListener("submit", async (event) => {
    if (event.submitter?.name) return;
    event.preventDefault();
    if (search.value.trim() !== listedFor || !match.value) await fill();
    if (search.value.trim() !== listedFor) return;
    if (match.value) form.submit();
    else if (match.length) say("Choose a value from the list.");
  });

  search.addEventListener("keydown", async (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    await fill();
    match.selectedIndex = Math.min(Math.max(match.selectedIndex + step, 0), match.length - 1);
  });

  for (const stop of stops.slice(1)) stop.tabIndex = -1;
  form.addEventListener("keydown", (event) => {
    const step = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
    const isInText = event.target === search && search.selectionStart < search.value.length;
    const next = step && !isInText && stops[stops.indexOf(event.target) + step];
    if (!next) return;
    event.preventDefault();
    next.focus();
  });
}
