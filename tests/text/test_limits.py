"""No page can hang a run or take its memory."""

import threading

import pytest
from cleaning import cleaned, parse

from sitetext.base import budget
from sitetext.base.selectors import Document, _with_pauses


@pytest.mark.parametrize(
    "html, reason",
    [
        (lambda: "<p>a" * 600_000, "500,000 tags"),
        (lambda: "<p>a" * 250_000, "200,000 blocks"),
        (lambda: "<div>" * 60_000, "50,000 deep"),
        (lambda: "<span>" * 40_000 + "</i>" * 200_000, "stray end tags"),
        (lambda: "<p " + "a='>' " * 300_000, "50,000 attributes"),
    ],
    ids=["tags", "blocks", "depth", "end tags", "attributes"],
)
def test_a_page_past_a_limit_is_refused_with_its_reason(html, reason):
    page = parse(html())
    assert reason in page.problem and not page.candidates


def test_a_book_with_a_tag_left_open_in_each_paragraph_is_read():
    assert len(cleaned("<p><font><b>The ferry</b> sails." * 12_000)) == 12_000


def test_letter_styles_that_are_never_closed_count_against_no_limit():
    assert cleaned("<p>The ferry " + "<i><B>" * 300_000 + "sails.") == ["The ferry sails."]


def test_a_page_too_large_for_a_selector_is_refused_only_with_one():
    html = "<p a b c d e f g h i>The ferry" * 11_000
    assert "CSS selector" in parse(html, remove=("i",)).problem
    assert not parse(html, remove=("//i",), main_content_only=False).problem


def test_a_huge_paragraph_is_cut_between_sentences():
    pieces = cleaned("The ferry sails. " * 30_000)
    assert len(pieces) > 1 and " ".join(pieces) == ("The ferry sails. " * 30_000).strip()


@pytest.mark.parametrize(
    "selector",
    [
        "//p[count(preceding::p[count(preceding::p) < 0]) > 0]",
        "//p/following::p",
        pytest.param("p" + "".join(f":not(.c{n})" for n in range(1000)), id="CSS"),
    ],
)
def test_a_slow_selector_is_stopped_in_any_thread(monkeypatch, selector):
    parse("<p>word</p>", remove=(selector,))  # so that no import counts against the short limit
    monkeypatch.setattr(budget, "PAGE_SECONDS", 0.2)
    problems = []

    def work():
        problems.append(parse("<p>word</p>" * 4000, remove=(selector,)).problem)
        problems.append(parse("<p>word</p>").problem)

    thread = threading.Thread(target=work, daemon=True)
    thread.start()
    work()
    thread.join()
    assert sorted("CPU" in problem for problem in problems) == [False, False, True, True]


def test_waiting_does_not_count_against_the_limit():
    with budget.cpu_limit(0.1):
        assert not threading.Event().wait(0.6)


@pytest.mark.parametrize(
    "xpath",
    [
        "//div//p[2]/text()",
        "(//p)[last()]/preceding-sibling::*[2]/text()",
        "//*[@id = 'a//b[' or position() mod 2 = 1 and 4 div 2 * 1 = 2]",
        "//div[div and p]/div | //p/..",
        "count(.//node()) * count(//*) - 1.5",
        "//p[contains (., 'w')][not(self :: div)]/ancestor::div/child::node()",
    ],
)
def test_an_xpath_that_can_be_stopped_selects_the_same(xpath):
    tree = Document("<div><p id='a//b['>one<p>two</p><div>and</div><p>three</div>").tree
    pause = {(None, "sitetext-pause"): lambda _: True}
    assert tree.xpath(_with_pauses(xpath), extensions=pause) == tree.xpath(xpath) != []
