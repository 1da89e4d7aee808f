// Makes each pending value's list searchable, and lets the search box steer it.
const MOST_SHOWN = 200;
const lists = new Map();

function choicesAt(address) {
  if (!lists.has(address)) {
    const loading = fetch(address).then((reply) => reply.json());
    lists.set(address, loading.catch(() => (lists.delete(address), [])));
  }
  return lists.get(address);
}

// The exact value first, then those that start with the text, then those that hold it.
function narrowed(choices, text) {
  const wanted = text.toLowerCase();
  const groups = [[], [], []];
  for (const spellings of choices) {
    const names = spellings.map((name) => name.toLowerCase());
    if (names.includes(wanted)) groups[0].push(spellings[0]);
    else if (names.some((name) => name.startsWith(wanted))) groups[1].push(spellings[0]);
    else if (names.some((name) => name.includes(wanted))) groups[2].push(spellings[0]);
  }
  return groups.flat();
}

for (const form of document.querySelectorAll("form.pending")) {
  const { search, match } = form.elements;
  const suggestions = [...match.options].map((option) => option.value);
  let shownFor = "";
  let filling = null;

  async function fill() {
    const choices = await choicesAt(form.dataset.choices);
    const text = search.value.trim();
    const values = text ? narrowed(choices, text) : [...suggestions, ...choices.map(([value]) => value)];
    const chosen = text === shownFor ? match.value : text ? values[0] : suggestions[0];
    const options = [...new Set(values)].slice(0, MOST_SHOWN).map((value) => new Option(value, value));
    match.replaceChildren(...options);
    match.value = chosen ?? "";
    shownFor = text;
  }

  form.addEventListener("focusin", () => (filling ??= fill()));
  if (form.contains(document.activeElement)) filling = fill();
  search.addEventListener("input", () => (filling = fill()));

  search.addEventListener("keydown", async (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step && event.key !== "Enter") return;
    event.preventDefault();
    await filling; // a quick Enter must not accept what was chosen before the typing
    if (step) match.selectedIndex = Math.min(Math.max(match.selectedIndex + step, 0), match.length - 1);
    else form.requestSubmit();
  });
}
