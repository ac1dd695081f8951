import json
from dataclasses import replace
from datetime import date, datetime, time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from brain.routines.watch import Watch
from brain.vault.journal import AGENT
from brain.vault.layout import Vault
from brain.vault.obsidian import moment, tasks_plugin
from brain.vault.obsidian.settings import APP, DAILY_NOTES, PERIODIC_NOTES, PLUGINS, TEMPLATER
from tests.commands.chat import Chat
from tests.devices import Device

DAY = date(2027, 1, 2)


def choose(vault, file, **settings):
    (vault.root / file).parent.mkdir(parents=True, exist_ok=True)
    (vault.root / file).write_text(json.dumps(settings))


@pytest.fixture
def vault(tmp_path):
    return Vault(tmp_path)


@pytest.mark.parametrize(
    ("settings", "path"),
    [
        ({}, "2027-01-02.md"),
        ({"folder": "/Journal/ ", "format": ""}, "Journal/2027-01-02.md"),
        ({"folder": "J", "format": "YYYY/MM-MMMM/DD-dddd"}, "J/2027/01-January/02-Saturday.md"),
        ({"format": "MMM Do, YYYY"}, "Jan 2nd, 2027.md"),
        ({"format": "GGGG/[W]WW/[Day] DD.MM.YY"}, "2026/W53/Day 02.01.27.md"),
        ({"format": "gggg-[W]ww/YYYYMMDD"}, "2027-W01/20270102.md"),
    ],
)
def test_daily_notes_follow_obsidian(vault, settings, path):
    assert vault.daily_note(DAY) == "daily/2027-01-02.md"
    choose(vault, DAILY_NOTES, **settings)
    assert (vault.daily_note(DAY), vault.day_of(path)) == (path, DAY)
    assert vault.day_of("daily/2027-01-02.md") == DAY
    assert vault.day_of(f"other/{path}") is None


@pytest.mark.parametrize(
    ("notation", "present", "today"),
    [
        ("YYYY-MM-DD dddd", ["2026-12-30 среда", "2026-12-30 Wednesday"], "2027-01-02 суббота"),
        ("D MMMM YYYY", ["9 мая 2026"], "2 января 2027"),
        ("YYYY/MMMM/DD", ["2026/Ma\u0308rz/09", "2026/April/01"], "2027/Januar/02"),
        ("YYYY/MMMM/DD", ["2026/April/01", "2026/Index/all"], "2027/January/02"),
        ("gggg/ww/YYYYMMDD", ["2026/51/20261220", "2026/52/20261221"], "2026/53/20270102"),
    ],
)
def test_dates_are_worded_as_the_notes_that_are_there(home, notation, present, today):
    choose(home.vault, DAILY_NOTES, folder="J", format=notation)
    for name in present:
        Device(home.vault.root).write(f"J/{name}.md", "")
    assert (home.vault.daily_note(DAY), home.vault.day_of(f"J/{today}.md")) == (
        f"J/{today}.md",
        DAY,
    )


@pytest.mark.parametrize(
    ("notation", "present"),
    [("YYYY-MM-DD_dddd", "2026-12-31_星期四"), ("D MMMM YYYY", "9 maja 2026")],
)
def test_a_language_that_we_do_not_know_is_told_of(home, notation, present):
    choose(home.vault, DAILY_NOTES, format=notation)
    Device(home.vault.root).write(f"{present}.md", "")
    assert home.vault.daily_note(DAY) == "daily/2027-01-02.md"
    assert "numbers alone" in home.sync.report_settings()[0]


@pytest.mark.parametrize("file", [APP, DAILY_NOTES, PLUGINS, tasks_plugin.FILE])
def test_a_damaged_file_is_told_of_once_with_no_sync_running(home, file):
    values = {"telegram_bot_token": "1:a", "allowed_user_ids": (1,)}
    chat = Chat(replace(home, settings=home.settings.model_copy(update=values)))
    watch = Watch(home.store, home.vault.root, home.i18n, chat.home.alerts)
    chat.write(file, '{"folder": "Journal",')
    for _ in range(3):
        watch.look()
    (told,) = chat.received()
    assert f"I cannot follow {file}" in told.text


def test_the_default_folder_is_spelt_as_the_owners_is(vault):
    (vault.root / "Daily").mkdir()
    assert vault.daily_note(DAY) == "Daily/2027-01-02.md"


def test_periodic_notes_come_first_while_they_are_on(vault):
    choose(vault, DAILY_NOTES, folder="Core")
    for enabled, folder in ((True, "Periodic"), (False, "Core")):
        choose(vault, PERIODIC_NOTES, daily={"enabled": enabled, "folder": "Periodic"})
        assert vault.daily_note(DAY) == f"{folder}/2027-01-02.md"


def test_periodic_notes_in_calendar_sets_until_it_is_switched_off(vault):
    choose(vault, DAILY_NOTES, folder="Core")
    day = {"enabled": True, "folder": "Log/Days", "format": "", "templatePath": "Day.md"}
    sets = [{"id": "Work", "day": {"enabled": True}}, {"id": "Life", "day": day}]
    choose(vault, PERIODIC_NOTES, activeCalendarSet="Life", calendarSets=sets)
    assert vault.daily_note(DAY) == "Log/Days/2027-01-02.md"
    assert vault.settings.daily_template == "Day.md"
    (vault.root / PLUGINS).write_text('["dataview"]')
    assert vault.daily_note(DAY) == "Core/2027-01-02.md"


def test_templaters_template_for_the_folder_is_used(vault):
    rules = [{"folder": "/", "template": "Any.md"}, {"folder": "Log", "template": "Day.md"}]
    choose(vault, DAILY_NOTES, folder="Log/Days")
    (vault.root / "Day.md").write_text("# <% tp.file.title %>")
    for is_on, text in ((True, "# 2027-01-02"), (False, "")):
        choose(vault, TEMPLATER, trigger_on_file_creation=is_on, folder_templates=rules)
        assert vault.new_daily_note(vault.daily_note(DAY), time(), None) == text


def test_daily_notes_that_obsidian_puts_on_top_are_followed(vault):
    choose(vault, APP)
    (vault.root / "2026-12-30.md").touch()
    assert vault.daily_note(DAY) == "2027-01-02.md"


@pytest.mark.parametrize(
    "text",
    ["{", "[]", '{"folder": "../out"}', '{"folder": ".hidden"}', '{"format": "YYYY-MM"}'],
)
def test_settings_that_cannot_be_followed_are_named(vault, text):
    choose(vault, DAILY_NOTES)
    (vault.root / DAILY_NOTES).write_text(text)
    assert (vault.daily_note(DAY), vault.settings.unusable) == (
        "daily/2027-01-02.md",
        (DAILY_NOTES,),
    )


@given(st.dates(date(2000, 1, 1), date(2099, 12, 31)), st.sampled_from(["LL", "D.M.YY", "Y-DDDD"]))
def test_a_date_reads_back(day, notation):
    written = moment.write(notation, datetime.combine(day, datetime.min.time()))
    assert moment.read(notation, written) == day


def test_a_new_daily_note_starts_from_the_template(home):
    choose(home.vault, DAILY_NOTES, folder="Daily", template="Templates/Day")
    home.writer("owner", AGENT).create(
        "Templates/Day.md", "# {{title}} {{ date:dddd }} {{time}}\n[[{{yesterday}}]] {{date+1w:D}}"
    )
    for key in ("a", "b"):
        entry = f"\n## 09:14 [text]\n{key} {{{{date}}}}\n"
        home.writer("capture", AGENT).put_entries(home.vault.daily_note(DAY), {key: entry})
    assert home.vault.peek("Daily/2027-01-02.md") == (
        "# 2027-01-02 Saturday 09:14\n[[2027-01-01]] 9\n"
        "\n## 09:14 [text]\na {{date}}\n\n## 09:14 [text]\nb {{date}}\n"
    )


@pytest.mark.parametrize(
    ("setting", "folder"),
    [
        ("/", "attachments"),
        ("Attachments", "Attachments"),
        ("Meta/Files", "Meta/Files/attachments"),
        ("./", "daily/attachments"),
        ("./img", "daily/img/attachments"),
        ("../out", "attachments"),
    ],
)
def test_a_file_that_was_sent_is_known_as_one_under_any_setting(vault, setting, folder):
    choose(vault, APP, attachmentFolderPath=setting)
    assert vault.attachment_folder(DAY) == f"{folder}/2027-01-02"
    assert not vault.is_attachment("daily/2027-01-02.md")
    choose(vault, APP, attachmentFolderPath="Later")
    assert vault.is_attachment(f"{folder}/2027-01-02/page.md")
    assert vault.is_attachment("Later/clipped.pdf")
    assert not vault.is_attachment("Later/Own note.md")


@pytest.mark.parametrize(
    ("settings", "link"),
    [
        ({}, "[[a/My (1).pdf]]"),
        ({"newLinkFormat": "relative"}, "[[../a/My (1).pdf]]"),
        ({"useMarkdownLinks": True}, "[My (1).pdf](a/My%20%281%29.pdf)"),
    ],
)
def test_links_are_in_the_owners_style(vault, settings, link):
    choose(vault, APP, **settings)
    assert vault.link("a/My (1).pdf", "daily/2027-01-02.md") == link
