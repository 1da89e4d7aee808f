"""The usual alternative, Scrapy with trafilatura. Usage: peer_spider.py START_URL OUTPUT.jsonl"""

import sys
from collections.abc import Iterator
from typing import Any

import scrapy
import trafilatura
from scrapy.crawler import CrawlerProcess
from scrapy.linkextractors import LinkExtractor

START, OUTPUT = sys.argv[1:]
HOME = START.rpartition("/")[0] + "/"
PAGES = LinkExtractor(allow=r"\.html(#.*)?$")


class Spider(scrapy.Spider):
    name = "peer"
    start_urls = (START,)

    def parse(self, response: Any) -> Iterator[object]:
        yield {"text": trafilatura.extract(response.text) or ""}
        urls = (link.url for link in PAGES.extract_links(response))
        yield from (scrapy.Request(url) for url in urls if url.startswith(HOME))


unused = ("TELNETCONSOLE", "REMOTE_CONTROL", "COOKIES", "LOG")
settings = {f"{part}_ENABLED": False for part in unused}
process = CrawlerProcess({**settings, "FEEDS": {OUTPUT: {"format": "jsonlines"}}})
process.crawl(Spider)
process.start()
