"""A site with a template, a copy and a dead link, and the config lines that the panel offers."""

import ast

from support import page

MOTTO = "Subscribe to the ferry's diary, and never miss a crossing of the river again."
ASIDE = "The harbour office is open from nine to five on every day but Sunday."


def article(mark, more=""):
    return page(mark, paragraphs=4).replace("</main>", f"<p class=motto>{MOTTO}</p></main>{more}")


def pasted(place):
    """The site's entry that the line at `place` stands for."""
    return ast.literal_eval(place.locator(".paste pre").inner_text())[0]
