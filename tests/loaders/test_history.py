"""Expiry, the daily counts, the report and its mail."""

from lxml import etree

from market import FIELDS, advert
from sitetext.loaders.report.series import Day, DayStatus, find_surges
from support import Reply


def test_an_item_expires_after_days_and_may_come_back(market):
    market.offer(advert(), advert()).run()
    first_seen = market.records[2]["first_seen"]
    market.listed = [1]
    for day, active in ((1, [1, 2]), (2, [1, 2]), (4, [1])):
        assert market.run(day=day).code == 0
        assert list(market.records) == active
    market.listed = [1, 2]
    market.run(day=5)
    assert market.records[2]["first_seen"] == first_seen
    assert [row[1:] for row in market.daily] == [
        (2, 2, 0),
        (2, 0, 0),
        (2, 0, 0),
        (1, 0, 1),
        (2, 1, 0),
    ]


def test_only_a_complete_pass_expires_anything(market):
    market.offer(advert(), advert(), advert()).run()
    market.site.routes["/cars?from=2"] = Reply("", 503)
    assert market.run(day=5).code == 1
    market.site.routes = {"/cars": "<p>We have a new design</p>"}
    assert "had item links before" in market.run(day=6).stderr
    assert market.run({"OFFLINE": True}, day=7).code == 0
    assert list(market.records) == [1, 2, 3]
    market.site.routes = {"/cars": '<p class="none">No cars</p>'}
    assert market.run(day=12, empty=".none").code == 0
    assert market.records == {}


def test_a_record_that_waited_counts_from_its_first_sighting(market):
    market.offer(advert("VAZ", "Niva")).run()
    market.run(day=1)
    market.file("matches.csv").write_text("loader,field,parent,found,match\ncars,make,,VAZ,ВАЗ")
    market.run(day=1)
    assert market.daily == [("ВАЗ", 1, 1, 0), ("ВАЗ", 1, 0, 0)]


def test_values_outlast_the_stored_page(market):
    market.offer(advert()).run()
    (market.account.folder / "data/data.sqlite").unlink()
    market.run({"OFFLINE": True})
    assert market.records[1]["price"] == 1250000


def test_a_damaged_history_is_left_alone(market):
    market.offer(advert()).run()
    market.file("records.sqlite").write_bytes(b"damage" * 1000)
    run = market.run()
    assert run.code and "restore it from a backup" in run.stderr
    assert market.file("records.sqlite").read_bytes() == b"damage" * 1000
    assert list(market.records) == [1]


def test_scraped_text_stays_text_in_every_file(market):
    text = "=1+1 <script>"
    market.offer(advert("=1+1 &lt;script&gt;\x01", price="-5"))
    assert market.run(catalogs=[], fields=FIELDS | {"car model": ".model"}).code == 0
    for name in ("cars.csv", "all.csv"):
        assert market.rows(name, "make", "price") == [(f"'{text}", "-5")]
    assert market.daily == [(f"'{text}", 1, 1, 0)]
    xml = etree.parse(market.file("cars.xml"))
    assert xml.xpath("//make/text() | //field[@name='car model']/text()") == [text, "Focus"]
    assert "<script" not in market.file("report.html").read_text("utf-8")


def test_the_report_is_mailed_once_a_day(market, smtp):
    mailbox = smtp()
    market.offer(advert())
    for day in (0, 0, 1):
        assert market.run({"EMAIL": mailbox.setting}, day=day).code == 0
    assert len(mailbox.messages) == 2
    assert "1 active, 0 new, 0 gone" in mailbox.messages[1].get_body(["plain"]).get_content()
    [report] = mailbox.messages[1].iter_attachments()
    assert "<svg" in report.get_content()


def test_a_surge_is_well_above_the_mean_and_not_the_backlog_of_an_outage():
    days = [f"2027-01-{day:02}" for day in range(1, 11)]
    usual = dict.fromkeys(days, 10) | {days[0]: 900}
    new = {"calm": usual | {days[-1]: 15}, "hot": usual | {days[-1]: 40}}
    series = [Day(day, DayStatus.COMPLETE) for day in days]
    assert find_surges(series, new) == [(days[-1], "hot", 40, 10)]
    later = [Day("2027-01-12", DayStatus.INCOMPLETE), Day("2027-01-14", DayStatus.COMPLETE)]
    new = {"late": usual | {"2027-01-14": 40}, "hot": usual | {"2027-01-12": 5, "2027-01-14": 95}}
    assert find_surges(series + later, new) == [("2027-01-14", "hot", 100, 40)]
