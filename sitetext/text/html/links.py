"""The addresses that a page points to, as its author wrote them."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

_REFRESH = re.compile(r"\s*+[\d.]++[\s;,]++(?:url\s*+=\s*+)?(.+)", re.IGNORECASE | re.DOTALL)
_NOFOLLOW = re.compile(r"(?:^|[\s,;])(?:nofollow|none)\b", re.IGNORECASE)


@dataclass(slots=True)
class RawLinks:
    hrefs: list[str] = field(default_factory=list)
    labels: dict[str, str] = field(default_factory=dict)  # by href
    base: str | None = None
    nofollow: bool = False

    def note(self, tag: str, attributes: Mapping[str, str]) -> None:
        """Takes what an a, area, frame, iframe, base or meta element says about links."""
        if tag == "meta":
            self._note_meta(attributes)
        elif tag == "base":
            if self.base is None:
                self.base = attributes.get("href")
        elif tag == "link":
            return
        elif href := attributes.get("src" if tag.endswith("frame") else "href"):
            self.hrefs.append(href)

    def _note_meta(self, attributes: Mapping[str, str]) -> None:
        content = attributes.get("content", "")
        if attributes.get("name", "").strip().lower() == "robots":
            self.nofollow |= bool(_NOFOLLOW.search(content))
        elif attributes.get("http-equiv", "").strip().lower() == "refresh":
            refresh = _REFRESH.match(content)
            if refresh:
                self.hrefs.append(refresh[1].strip().strip("'\""))
