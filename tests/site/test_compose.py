"""The articles, whole and once."""

import pytest
from stories import WORDS, crawl, flat, frame, lines, only, story, tagged, written

APPEAL = "Our small diary lives on its readers' gifts, so do think of sending one this month."


def cut(mark):
    return lines(mark)[0].rsplit(" ", 4)[0]


def front(marks, excerpt):
    return frame("".join(f'<h2><a href="/{m}">Tale {m}</a></h2>{excerpt(m)}' for m in marks))


@pytest.mark.parametrize(
    "excerpt",
    [
        lambda mark: f"<p>{cut(mark)} […]</p>",
        lambda mark: f'<p>{cut(mark)}… <a href="/{mark}">Читать далее</a></p>',
        lambda mark: f"<p>{lines(mark)[0]} {lines(mark)[1][:50]}...</p>",
        lambda mark: tagged(lines(mark)),
        lambda mark: f"<p>{lines(mark)[0][:100]}..</p>",
    ],
    ids=["brackets", "a link", "over two paragraphs", "the whole post", "two dots"],
)
def test_an_article_keeps_what_a_list_has_shown_of_it(account, serve, excerpt):
    site = serve(flat(4) | {"/": front(range(4), excerpt)})
    crawl(account, site, settings={"JSONL_FILE": "pages.jsonl"})
    assert written(account) == only(*range(4))
    assert [row["url"][-1] for row in account.json_lines("pages.jsonl")] == list("0123")


def test_a_teaser_of_an_unread_page_keeps_whole_sentences_and_own_dots_stay(account, serve):
    own = "We stood on the bank until the lamps went out, and still the ferry did not come..."
    site = serve({"/": front("ABC", lambda mark: f"<p>{cut(mark)}...</p>")})
    site.routes["/A"] = story("A", end=f"<p>{own}</p>")
    crawl(account, site)
    sentences = [lines(mark)[0].partition(". ")[0] + "." for mark in "BC"]
    assert written(account) == [*sentences, *only("A"), own]


@pytest.mark.parametrize(
    ("keys", "times"), [({}, 0), ({"main_content_only": False}, 1), ({"drop_repeats": False}, 6)]
)
def test_the_template_and_the_settings_that_keep_it(account, serve, keys, times):
    crawl(account, serve(flat(6, end=f"<p>{APPEAL}</p>")), **keys)
    assert account.text.count(APPEAL) == times


def test_a_keep_selector_overrules_the_template(account, serve):
    crawl(account, serve(flat(6, end=f"<p class=appeal>{APPEAL}</p>")), keep=[".appeal"])
    assert account.text.count(APPEAL) == 1


def test_the_bylines_of_a_list_go_with_its_teasers(account, serve):
    byline = '<p>Posted by <a href="/by">the ferryman</a> in the diary, {} weeks and a day ago</p>'
    home = front("ABC", lambda mark: f"{byline.format(ord(mark))}<p>{cut(mark)} […]</p>")
    crawl(account, serve({"/": home} | {f"/{mark}": story(mark) for mark in "ABC"}))
    assert written(account) == only(*"ABC")


def test_two_pages_are_not_many_and_neither_are_copies(account, serve):
    routes = flat(12) | {f"/{n}": story(n, end=f"<p>{APPEAL}</p>") for n in (1, 2)}
    crawl(account, serve(routes | {f"/{n}": story("Same") for n in range(5, 12)}))
    assert written(account) == [*only("Home", 0, 1), APPEAL, *only(2, 3, 4, "Same")]


def test_a_line_whose_numbers_change_is_template_too(account, serve):
    line = "<p>This tale has been read {} times since the spring, and liked by {} readers.</p>"
    routes = flat(14) | {f"/{n}": story(n, end=line.format(n * 37, n)) for n in range(14)}
    crawl(account, serve(routes))
    assert written(account) == only("Home", *range(14))


@pytest.mark.parametrize(
    "details",
    [
        "<div>Filed under <a href=/c>{word}</a> by the editor of the {word} desk, number {n}</div>",
        "<div>The {word} page (last edited by the {word} keeper on 2024-05-{n} 10:15)</div>",
        "<h3>Subject of the thread: Tale {n} (read {n} times by now)</h3>",
    ],
    ids=["a link", "a date", "the title"],
)
def test_a_line_of_details_in_a_place_of_its_own_is_template(account, serve, details):
    routes = {f"/{n}": story(n, end=details.format(word=WORDS[n], n=n)) for n in range(12)}
    crawl(account, serve(flat(12) | routes))
    assert written(account) == only("Home", *range(12))


def test_a_last_line_without_a_full_stop_stays(account, serve):
    ends = [f"A {word} at dusk, and the long wait for the other bank" for word in WORDS[:12]]
    routes = {f"/{n}": story(n, end=f"<div>{end}</div>") for n, end in enumerate(ends)}
    crawl(account, serve(flat(12) | routes))
    assert set(ends) < set(written(account))


def test_a_line_in_a_fixed_form_stays_if_most_of_its_words_are_its_own(account, serve):
    needs = [f"Take: {n}00 g of rye, 2 eggs, {' '.join((WORDS * 2)[n : n + 7])}" for n in range(12)]
    routes = {f"/{n}": story(n, end=f"<div>{need}</div>") for n, need in enumerate(needs)}
    crawl(account, serve(flat(12) | routes))
    assert set(needs) < set(written(account))


def test_a_counter_after_br_goes(account, serve):
    ends = [f"<p>{lines(f'{n}b')[0]}<br>Views: {7 * n}</p>" for n in range(8)]
    crawl(account, serve(flat(8) | {f"/{n}": story(n, end=end) for n, end in enumerate(ends)}))
    assert "Mark7b" in account.text and "Views" not in account.text


def test_a_teaser_in_one_paragraph_with_its_headline_goes(account, serve):
    rows = [
        f'05.05.2024 <a href="/{m}">Tale {m}</a><br>{lines(m)[0].split(". ")[0]}.' for m in "ABC"
    ]
    crawl(account, serve({"/": frame(tagged(rows))} | {f"/{mark}": story(mark) for mark in "ABC"}))
    assert written(account) == only(*"ABC")


def test_a_print_layer_goes_and_a_refrain_stays(account, serve):
    song = [line for verse in lines("Song") for line in (verse, APPEAL)]
    layers = f'<div class="a">{tagged(lines("A"))}</div><div>{"<br>".join(lines("A"))}</div>'
    site = serve({"/": frame(f"<article>{tagged(song)}</article>", ["/a"]), "/a": frame(layers)})
    crawl(account, site)
    assert written(account) == [*song, *only("A")]


def test_a_summary_a_pull_quote_and_a_second_slide_go(account, serve):
    first, second, third = (" ".join(lines(mark, 2)) for mark in "ABC")
    summary = f"<div class=lead>{first} {lines('B')[0]}</div>"
    quote = f"<div class=quote>“{lines('C')[1]}”</div>"
    body = (
        f"{summary}<div class=text>{tagged([first, second])}{quote}{tagged([third, second])}</div>"
    )
    crawl(account, serve({"/": frame(f"<h1>Tale</h1>{body}" + "<div><a href=/>Up</a></div>" * 30)}))
    assert written(account) == [first, second, third]


def test_what_is_dropped_in_the_end_does_not_use_up_max_kb(account, serve):
    routes = flat(40, end=f"<p>{APPEAL}</p>") | {
        "/": front(range(9), lambda m: tagged(lines(m, 1)))
    }
    routes["/8"] = story(8, [f"/{n}" for n in range(9, 40)], f"<p>{APPEAL}</p>")
    site, wanted = serve(routes), only(*range(12))
    run = crawl(account, site, max_kb=(sum(len(line) + 2 for line in wanted) + 9) / 1024)
    assert written(account) == wanted
    assert len(site.paths) <= 16 and "stopped by max_kb" in run.stdout


def test_gathering_goes_on_when_the_text_settings_leave_room(account, serve):
    site = serve(flat(30))
    crawl(account, site, max_kb=2, stop_paragraphs=[f"Mark{n}" for n in range(20)])
    assert account.marks[:3] == ["Home", "20", "21"] and len(account.text) > 1900


def test_the_short_log_tells_what_the_least_length_costs(account, serve):
    verse = tagged(
        f"the {word} of the evening tide," for word in ["bell", "lamp", "oar", "net", "mast"]
    )
    site = serve({"/": frame(f"<article>{tagged(lines('A', 1))}{verse}</article>")})
    assert "MIN_LINE_LENGTH (40) drops" in crawl(account, site).stdout
    assert "MIN_LINE_LENGTH" not in crawl(account, site, min_line_length=1).stdout


def test_a_dated_link_to_an_article_is_no_text(account, serve):
    title = "A long tale of the ferry, number {}, as it was told"
    rows = (f'<time>2024-05-06 10:00</time><a href="/{n}">{title.format(n)}</a>' for n in range(2))
    crawl(account, serve(flat(2) | {"/": frame(tagged(lines("Home")) + tagged(rows))}))
    assert written(account) == only("Home", 0, 1)
