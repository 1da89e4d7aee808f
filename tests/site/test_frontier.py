"""Seeded random sites: the walk must reach just what is in range, and each page once."""

import random

import pytest

from sitetext.base.database import scratch_database
from sitetext.site.gather.frontier import TABLES, Frontier


def random_site(chance):
    names = [str(number) for number in range(chance.randint(1, 60))]
    links = {name: chance.sample(names, min(chance.randint(0, 4), len(names))) for name in names}
    redirects = {name: chance.choice(names) for name in names[1:] if chance.random() < 0.15}
    return links, redirects


def distances(links, redirects):
    """By plain relaxation: slow, and unlike the walk's own way."""
    best, before = {"0": 1}, None
    while best != before:
        before = dict(best)
        for name, distance in before.items():
            step, targets = (0, [redirects[name]]) if name in redirects else (1, links[name])
            for target in targets:
                best[target] = min(best.get(target, 999), distance + step)
    return best


def walk(links, redirects, depth):
    db = scratch_database(TABLES)
    frontier, order = Frontier(db, depth), []

    def pop():
        top = frontier.top()
        return top and frontier.visit(top)

    node = frontier.claim("0", 1)
    while node:
        order.append(node.url)
        if node.url in redirects:
            node = frontier.redirect(node, redirects[node.url]) or pop()
        else:
            frontier.expand(node, links[node.url], {})
            node = pop()
    db.close()
    return order


@pytest.mark.parametrize("depth", [1, 2, 3, 4, 6, 9])
def test_every_page_in_range_is_visited_once(depth):
    for seed in range(150):
        links, redirects = random_site(random.Random(seed))
        wanted = [name for name, far in distances(links, redirects).items() if far <= depth]
        assert sorted(walk(links, redirects, depth)) == sorted(wanted), seed


def test_without_a_limit_the_order_is_that_of_recursion():
    def recurse(name, links, order):
        if name not in order:
            order.append(name)
            for target in links[name]:
                recurse(target, links, order)
        return order

    for seed in range(150):
        links, _ = random_site(random.Random(seed))
        assert walk(links, {}, 999) == recurse("0", links, []), seed


def test_a_long_chain_needs_no_recursion():
    links = {str(number): [str(number + 1)] for number in range(5000)}
    assert len(walk(links, {}, 5000)) == 5000
