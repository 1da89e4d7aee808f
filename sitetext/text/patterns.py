"""Regular expressions that are compiled on first use. Most runs need few of the cleaner's."""

import re
from typing import AnyStr, cast


class _Uncompiled:
    """Stands for a pattern, and takes over each of its methods when that is first asked for."""

    def __init__(self, source: str | bytes, flags: int) -> None:
        self._source, self._flags = source, flags

    def __getattr__(self, name: str) -> object:
        value = getattr(re.compile(self._source, self._flags), name)
        setattr(self, name, value)
        return value


def pattern(source: AnyStr, flags: int = 0) -> re.Pattern[AnyStr]:
    return cast("re.Pattern[AnyStr]", _Uncompiled(source, flags))
