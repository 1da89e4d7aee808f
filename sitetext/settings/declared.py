"""Every setting, declared once with its type, default and range.

At the top of config.py a name is the field's name in capitals; in a dict it is the field's name.
"""

from collections.abc import Callable
from dataclasses import MISSING, dataclass, field
from pathlib import Path
from typing import Any

from sitetext.settings import readers as read
from sitetext.settings.readers import Pairs, Reader

MANY = 10**9
USER_AGENT = "sitetext/1.0 (text crawler)"


def setting(
    reader: Reader[object],
    default: object = MISSING,
    *,
    vital: bool = False,
    secret: bool = False,
    site_only: bool = False,
) -> Any:
    """`vital`: falling back on the default would be unsafe. `secret`: never show the value."""
    traits = {"read": reader, "vital": vital, "secret": secret, "site_only": site_only}
    return field(default=default, metadata=traits)


@dataclass(frozen=True)
class Fetching:
    """How requests are sent and how often, for all sites or for one."""

    delay_seconds: float = setting(read.number(0, 3600), 1.0)
    timeout_seconds: float = setting(read.number(0.1, 3600), 30.0)
    retries: int = setting(read.whole(0, 10), 2)
    max_page_kb: float = setting(read.number(1, 500_000), 10240.0)
    max_pages: int = setting(read.whole(1, MANY), 100_000)
    user_agent: str = setting(read.header_text, USER_AGENT)
    obey_robots: bool = setting(read.flag, True)
    proxy: str | None = setting(read.optional(read.web_address), None, vital=True)
    allow_private_addresses: bool = setting(read.flag, False)
    ca_file: Path | None = setting(read.optional(read.file_path), None)
    every_hours: float = setting(read.number(0, 100_000), 0.0)
    recheck_days: float = setting(read.number(0, 100_000), 0.0)
    skip_service_pages: bool = setting(read.flag, True)
    headers: Pairs = setting(read.pairs, (), secret=True, site_only=True)
    cookies: Pairs = setting(read.pairs, (), secret=True, site_only=True)
    folder: Path = field(default=Path(), repr=False, compare=False)  # the config's

    @property
    def authorities(self) -> Path | None:
        return self.ca_file and self.folder / self.ca_file


@dataclass(frozen=True)
class Cleaning:
    """What of a page becomes text, for all sites or for one."""

    min_line_length: int = setting(read.whole(0, 100_000), 40)
    stop_words: tuple[str, ...] = setting(read.words, ())
    stop_paragraphs: tuple[str, ...] = setting(read.words, ())
    languages: tuple[str, ...] = setting(read.several(read.language_code), ())
    keep_code: bool = setting(read.flag, True)
    encoding: str | None = setting(read.optional(read.page_encoding), None)
    main_content_only: bool = setting(read.flag, True)
    remove_site_names: bool | str = setting(read.flag_or("sentence"), True)
    ascii_punctuation: bool = setting(read.flag, True)
    drop_repeats: bool = setting(read.flag, True)
    content: tuple[str, ...] = setting(read.selectors, (), site_only=True)
    keep: tuple[str, ...] = setting(read.selectors, (), site_only=True)
    remove: tuple[str, ...] = setting(read.selectors, (), site_only=True)


@dataclass(frozen=True)
class Site:
    """An entry of SITES: a web site, a folder or an archive."""

    url: str = setting(read.text)  # once loaded, a full address with no password, or a file: URL
    depth: int = setting(read.whole(0, MANY), 2)
    same_domain: bool = setting(read.flag, True)
    max_kb: float = setting(read.number(0.01, 10**12), 1024.0)
    below_start: bool = setting(read.flag, True)
    include: tuple[str, ...] = setting(read.several(read.pattern), ())
    exclude: tuple[str, ...] = setting(read.several(read.pattern), ())
    hosts: tuple[str, ...] = setting(read.several(read.host), ())
    sitemap: bool = setting(read.flag, False)
    feeds: bool = setting(read.flag, False)
    fetching: Fetching = Fetching()
    cleaning: Cleaning = Cleaning()
    label: str = ""  # what logs call it
    name: str = ""  # what the store calls it: unique, even when a URL is listed twice

    @property
    def is_local(self) -> bool:
        return self.url.startswith("file:")


@dataclass(frozen=True)
class Task:
    """An entry of TASKS: a function of the user's own."""

    name: str = setting(read.text)
    run: Callable[..., object] = setting(read.function)
    every_hours: float | None = setting(read.number(0, 100_000), None)

    @property
    def job_name(self) -> str:
        return f"task {self.name}"


@dataclass(frozen=True)
class Email:
    """EMAIL: who gets mail, and through which server."""

    to: tuple[str, ...] = setting(read.several(read.header_text))
    from_: str | None = setting(read.optional(read.header_text), None)
    host: str = setting(read.header_text, "localhost")
    port: int = setting(read.whole(1, 65535), 25)
    user: str | None = setting(read.optional(read.header_text), None, secret=True)
    password: str | None = setting(read.optional(read.password), None, secret=True)


@dataclass(frozen=True)
class Settings:
    """A whole config, checked."""

    config_file: Path
    config_digest: str = ""  # changes with any edit: functions in a config cannot be compared
    secrets: tuple[str, ...] = field(default=(), repr=False)  # for mask()
    sites: tuple[Site, ...] = ()
    tasks: tuple[Task, ...] = ()
    email: Email | None = None
    loaders: object = None  # this and the next are checked by their own packages
    words: object = None
    fetching: Fetching = Fetching()
    cleaning: Cleaning = Cleaning()
    output_file: Path = setting(read.file_path, Path("data/data.txt"), vital=True)
    jsonl_file: Path | None = setting(read.optional(read.file_path), None, vital=True)
    lock_timeout_seconds: float = setting(read.number(0, 86400), 30.0)
    short_log: bool = setting(read.flag, True)
    log_file: Path = setting(read.file_path, Path("logs/crawler.log"))
    log_max_kb: float = setting(read.number(1, MANY), 512.0)
    cpu_limit_percent: float = setting(read.number(1, 100), 100.0)
    keep_pages_days: float = setting(read.number(0, 100_000), 30.0)
    store_max_mb: float = setting(read.number(0, MANY), 200.0)
    offline: bool = setting(read.flag, False, vital=True)
    max_run_minutes: float | None = setting(read.optional(read.number(0.0001, MANY)), None)
    parallel_sites: int = setting(read.whole(1, 64), 1)
    csv_encoding: str = setting(read.file_encoding, "windows-1251")
    panel_password: str | None = setting(read.optional(read.password), None, secret=True)
    panel_port: int = setting(read.whole(1, 65535), 8765)

    @property
    def crawled_sites(self) -> list[Site]:
        return [site for site in self.sites if site.depth]

    @property
    def is_scheduled(self) -> bool:
        """Whether cron may start it far more often than there is work to do."""
        intervals = [site.fetching.every_hours for site in self.crawled_sites]
        intervals += [task.every_hours for task in self.tasks if task.every_hours is not None]
        return all(intervals or [self.fetching.every_hours])

    @property
    def folder(self) -> Path:
        """What relative paths start from."""
        return self.config_file.parent

    @property
    def data_folder(self) -> Path:
        return self.output_file.parent

    def beside_output(self, suffix: str) -> Path:
        return self.output_file.with_suffix(suffix)


# The files that take the output's stem.
NEW, BACKUP, RUN_LOCK, STATUS = ".new", ".bak", ".lock", ".status"
STORE, LEDGER, GATE = ".sqlite", ".jobs.sqlite", ".panel.sqlite"
OWN_SUFFIXES = (NEW, BACKUP, RUN_LOCK, STATUS, STORE, LEDGER, GATE)
