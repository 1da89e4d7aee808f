# sitetext's settings. Only SITES is needed; the others show their defaults. Save as UTF-8.
# Paths start from this file's folder. All of it in detail: docs/settings.md.
# Настройки sitetext. Обязательна только SITES, у остальных указаны значения по умолчанию.
# Сохраняйте файл в UTF-8. Пути отсчитываются от его папки. Начните с docs/ru.md.

# (address, depth, stay on its domain, most KB of text). Depth: 0 skips the site, 1 is the start
# page, 2 adds the pages that it links to. With no http(s)://, it is a folder or an archive.
# (адрес, глубина, не уходить с домена, предел текста в КБ). Глубина: 0 - пропустить, 1 - первая
# страница, 2 - и те, на которые она ссылается. Адрес без http(s):// - это папка или архив.
SITES = [
    ("sample", 1, True, 100),
    # ("https://example.com/", 2, True, 1024),
    # ("https://example.org/articles/", 3, True, 5000),
    # {"url": "https://example.net/", "depth": 3, "exclude": ["/tags/"], "content": "article"},
]

# The result. Its .new, .bak, lock and page store lie beside it.
# Результат. Рядом с ним лежат .new, .bak, файл блокировки и хранилище страниц.
OUTPUT_FILE = "data/data.txt"

# How long to wait while another program has the result locked.
# Сколько секунд ждать, пока результат заблокирован другой программой.
LOCK_TIMEOUT_SECONDS = 30

# A line for each site, on the screen and in crawler.cgi.
# Краткий отчёт, по строке на сайт: на экран и в crawler.cgi.
SHORT_LOG = True

# Paragraphs with fewer characters than this, after all removals, are dropped.
# Абзацы, в которых после всех удалений меньше символов, отбрасываются.
MIN_LINE_LENGTH = 40

# Words and phrases to cut out, in any letter case: ["advert", "read more"].
# Слова и фразы, которые надо вырезать, в любом регистре: ["реклама", "читайте также"].
STOP_WORDS = []

# The detailed log.
# Подробный журнал.
LOG_FILE = "logs/crawler.log"

# Its greatest size; the oldest lines go first.
# Его наибольший размер; самые старые строки удаляются.
LOG_MAX_KB = 512

# ---------------------------------------- Fetching / Загрузка

# The pause between requests to one domain.
# Пауза между запросами к одному домену.
DELAY_SECONDS = 1

# Below 100, the run sleeps so as to use that share of one core on average.
# Если меньше 100, скрипт делает паузы и в среднем занимает такую долю одного ядра.
CPU_LIMIT_PERCENT = 100

# The limit for a whole request, headers and body.
# Предел времени на весь запрос, вместе с заголовками и телом.
TIMEOUT_SECONDS = 30

# More tries after a network error, 429 or 5xx.
# Число повторов после сбоя сети, ответа 429 или 5xx.
RETRIES = 2

# Pages larger than this, once unpacked, are skipped.
# Страницы, которые после распаковки больше этого, пропускаются.
MAX_PAGE_KB = 10240

# The most pages of one site.
# Наибольшее число страниц одного сайта.
MAX_PAGES = 100000

# The name that sites see. It is polite to add your e-mail address.
# Имя, которое видят сайты. Хороший тон - дописать свой e-mail.
USER_AGENT = "sitetext/1.0 (text crawler)"

# Keep to robots.txt, with its Crawl-delay.
# Соблюдать robots.txt, включая Crawl-delay.
OBEY_ROBOTS = True

# A proxy for all requests: "http://user:password@host:3128".
# Прокси для всех запросов: "http://user:password@host:3128".
PROXY = None

# Let links lead to localhost and local networks. A site that you list there works anyway.
# Разрешить ссылки на localhost и в локальную сеть. Сайту из SITES это не требуется.
ALLOW_PRIVATE_ADDRESSES = False

# A PEM file with more certificate authorities to trust: "russian_trusted_root_ca.pem".
# Файл PEM с дополнительными корневыми сертификатами, например Минцифры.
CA_FILE = None

# Skip sign-in, edit and print links, and kinds of address that keep bringing no text.
# Пропускать ссылки входа, правки и печати, а также виды адресов, которые не дают текста.
SKIP_SERVICE_PAGES = True

# Sites crawled side by side.
# Сколько сайтов обходить одновременно.
PARALLEL_SITES = 1

# ---------------------------------------- Text / Текст

# For a server that names the wrong charset: "utf-8", "windows-1251".
# Если сервер сообщает неверную кодировку: "utf-8", "windows-1251".
ENCODING = None

# Words and phrases that drop their whole paragraph; * takes any ending: ["sponsor*"].
# Слова и фразы, с которыми отбрасывается весь абзац; * - любое окончание: ["реклам*"].
STOP_PARAGRAPHS = []

# Write only these languages: ["ru", "ro"]. Needs: make install EXTRAS=languages
# Записывать только эти языки: ["ru", "ro"]. Нужна команда make install EXTRAS=languages
LANGUAGES = []

# Keep blocks of program code.
# Оставлять блоки программного кода.
KEEP_CODE = True

# Leave out menus, banners and footers.
# Отбрасывать меню, баннеры и подвалы страниц.
MAIN_CONTENT_ONLY = True

# Cut out URLs, e-mail addresses and site names. "sentence" drops their whole sentence.
# Вырезать ссылки, адреса почты и имена сайтов. "sentence" убирает всё предложение с ними.
REMOVE_SITE_NAMES = True

# Turn typographic quotes, dashes and the ellipsis into plain ones.
# Заменять типографские кавычки, тире и многоточие простыми.
ASCII_PUNCTUATION = True

# Write a paragraph once, however many pages of the site have it.
# Записывать абзац один раз, даже если он есть на многих страницах сайта.
DROP_REPEATS = True

# Also write a JSON line for each page, with its URL and title: "data/pages.jsonl".
# Дополнительно писать по строке JSON на страницу, с адресом и заголовком: "data/pages.jsonl".
JSONL_FILE = None

# ---------------------------------------- Schedule and store / Расписание и хранилище

# A site that was finished more recently than this is taken from the store.
# Сайт, обойдённый меньше стольких часов назад, берётся из хранилища.
EVERY_HOURS = 0

# Above 0, unchanged pages are asked for less and less often, but once in this many days.
# Если больше 0, неизменные страницы запрашиваются всё реже, но хотя бы раз за столько дней.
RECHECK_DAYS = 0

# Pause after this long; the next run goes on from there.
# Остановиться через столько минут; следующий запуск продолжит с того же места.
MAX_RUN_MINUTES = None

# Make no requests: apply today's settings to the stored pages.
# Не выходить в сеть: применить текущие настройки к сохранённым страницам.
OFFLINE = False

# How long pages are stored, and so how long a site that is down keeps its text.
# Сколько дней хранить страницы; столько же сохраняется текст недоступного сайта.
KEEP_PAGES_DAYS = 30

# Past this size the store drops the oldest HTML, and keeps the text.
# Сверх этого размера хранилище удаляет самый старый HTML, а текст оставляет.
STORE_MAX_MB = 200

# ---------------------------------------- Optional parts / Дополнительные возможности

# Mail when a job fails or recovers: {"to": "me@example.com"}. See docs/jobs.md.
# Письмо о сбое задания и о его восстановлении: {"to": "me@example.com"}.
EMAIL = None

# Your own functions, run on a schedule. See docs/jobs.md.
# Ваши собственные функции, запускаемые по расписанию.
TASKS = []

# Adverts and other listings as tables and reports. See docs/loaders.md.
# Объявления и другие списки в виде таблиц и отчётов.
LOADERS = []

# The word index: {"language": "ro", "dictionary": "ro_RO.dic"}. See docs/words.md.
# Указатель слов: {"language": "ru", "dictionary": "ru_RU.dic"}.
WORDS = None

# The encoding of your catalogues and word lists, when they are not in UTF-8.
# Кодировка ваших справочников и списков слов, если они не в UTF-8.
CSV_ENCODING = "windows-1251"

# The web panel does not start without a password. See docs/panel.md.
# Пароль веб-панели; без него она не запускается.
PANEL_PASSWORD = None

# The panel's port on 127.0.0.1.
# Порт панели на 127.0.0.1.
PANEL_PORT = 8765
