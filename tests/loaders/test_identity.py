"""Which links are one advert."""

import pytest

from sitetext.loaders.db.items import Link
from sitetext.loaders.scrape.identity import Identity


def count_items(*passes, pattern=None):
    """After these passes, each a list of paths: how many items all of their links make."""
    identity, earlier, seen = Identity(pattern, {}), [], []
    for paths in passes:
        links = [Link(f"https://cars.example{path}") for path in paths]
        identity, earlier = identity.relearnt(links, earlier), links
        seen += links
    return len(set(map(identity.key, seen)))


def days(link, size, step):
    """Three days of `size` adverts, of which `step` are new each day."""
    return [
        [
            link.format(
                n=n, big=71000 + n, at=size + day * step - n, day=f"k{day}x", own=f"t{day}q{n}"
            ).replace("NOW", str(1_900_000_000 + 86400 * day + n))
            for n in range(1 + day * step, 1 + day * step + size)
        ]
        for day in range(3)
    ]


@pytest.mark.parametrize("size, step", [(3, 0), (3, 1), (20, 5), (20, 20)])
@pytest.mark.parametrize(
    "link",
    [
        "/ad/{n}?context={day}",
        "/ad/{big}?zz={own}&qq={at}",
        "/ad/{big}?searchId={day}",
        "/ad/{big}?_=NOW",
        "/item.php?id={n}&zz={own}",
        "/item.php?zz={at}&id={n}",
        "/item.php?n={n}&pos={at}",
        "/item.php?n={n}&zz={day}",
        "/item.php?n={n}&serp_id={own}",
        "/item.php?hash=h{n}&pos={at}",
        "/details?id={big}&refId={day}&pageNumber={at}",
        "/view?ref={n}",
        "/view?{big}",
        "/used/2015?n={n}",
        "/cat/12/view?n={n}",
        "/ad/red-car?id={n}",
    ],
)
def test_an_advert_is_one_item_and_two_are_two(link, size, step):
    assert count_items(*days(link, size, step)) == size + 2 * step


@pytest.mark.parametrize(
    "paths, count",
    [
        (["/ad/1?pos=top", "/ad/1?pos=1", "/ad/2?pos=2"], 2),
        (["/ad/1?vip=1", "/ad/1", "/ad/2", "/ad/3"], 3),
        ([f"/ad/{n}?from={part}" for n in (1, 2) for part in ("photo", "title")], 2),
        ([f"/v?shop_id={shop}&item_id={n}" for shop in (1, 2) for n in (1, 2, 3)], 6),
        (["/view?id=1&cat=2", "/view?cat=2&id=1"], 1),
        ([f"/dealer/{d}?n={n}" for d in (7, 8, 9) for n in (1, 2, 3)], 9),
        ([f"/{town}?ref={5000 + n}" for n, town in enumerate("aabcd")], 5),
        (["/shoe/5?variant=1", "/shoe/5?variant=2", "/shoe/6", "/shoe/7"], 4),
        (["/ad/1?ref=top", "/ad/1?ref=list", "/ad/2", "/v?ref=a", "/v?ref=b", "/v?ref=c"], 5),
    ],
)
def test_links_of_one_pass(paths, count):
    assert count_items(paths) == count


def test_an_advert_that_is_moved_to_another_section_stays_one():
    passes = [[f"/v?ELEMENT_ID={n}&SECTION_ID={n // cut}" for n in range(6)] for cut in (2, 3)]
    assert count_items(*passes) == 6


def test_a_parameter_counts_again_once_it_is_needed():
    assert count_items(["/cat/1?n=1", "/cat/2?n=2"], [f"/cat/1?n={n}" for n in range(3, 9)]) == 8


def test_item_id_overrules_the_default_where_it_is_found():
    paths = ["/ford-7.html", "/ford-urgent-7.html", "/%D0%BB%D0%BE%D1%82/7", "/other"]
    assert count_items(paths, pattern=r"(?:-|лот/)(\d+)") == 2
