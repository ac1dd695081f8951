"""The pages, in Chromium under `brain run`. They share one install."""

import io
import re
import wave
from datetime import datetime
from zoneinfo import ZoneInfo

from PIL import Image
from playwright.sync_api import expect

PLACES = "People Today Timeline Search Projects Deals Graph Reminders Changes Duplicates Health"
UNNAMED = """() => [...document.querySelectorAll("a, button, input, select, img, [role=img]")]
  .filter((each) => each.checkVisibility({visibilityProperty: true}))
  .filter((each) => !each.closest("[aria-hidden]"))
  .filter((each) => !(each.innerText || each.ariaLabel || each.labels?.length || each.alt != null))
  .map((each) => each.outerHTML)"""


def is_sound(page):
    """It fits the screen, has one title, and each control has a name."""
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), page.url
    assert (page.locator("h1").count(), page.evaluate(UNNAMED)) == (1, []), page.url
    return True


def news(page):
    return page.locator("#news")


def test_a_task_is_ticked_on_today_undone_and_put_off(brain, page):
    brain.write("Errands.md", "- [ ] Buy <b>milk</b> 📅 2020-01-01\n- [ ] Post 📅 2020-01-01\n")
    page.goto("/")
    page.get_by_role("checkbox", name="Buy <b>milk</b>").press("Space")
    expect(news(page)).to_contain_text("milk")
    assert brain.note("Errands.md").startswith("- [x]")
    page.get_by_role("button", name="Undo").click()
    page.get_by_role("button", name="To tomorrow: Buy").click(click_count=2, delay=400)
    expect(news(page)).to_contain_text("Put off")
    assert brain.note("Errands.md").endswith("Post 📅 2020-01-01\n")
    expect(page.get_by_role("heading", name="Tomorrow")).to_be_visible()
    assert is_sound(page)


def test_the_timeline_shows_a_photo_and_plays_a_recording(brain, page):
    Image.new("RGB", (900, 30), "red").save(brain.vault / "red & 100%.png")
    with wave.open(sound := io.BytesIO(), "wb") as recording:
        recording.setparams((1, 1, 8000, 0, "NONE", ""))
        recording.writeframes(bytes(16_000))
    (brain.vault / "said.wav").write_bytes(sound.getvalue())
    today = datetime.now(ZoneInfo("Europe/Berlin")).date()
    entries = "## 00:01 [photo]\n![[red & 100%.png]]\n\n## 00:02 [voice]\n![[said.wav]]\n"
    brain.write(f"daily/{today}.md", entries)
    brain.write("daily/2020-02-02.md", "Typed long ago.")
    page.goto("/timeline")
    expect(page.locator("article img")).to_have_js_property("naturalWidth", 900)
    page.locator("audio").evaluate("(player) => { player.muted = true; player.play(); }")
    expect(page.locator("audio")).to_have_js_property("duration", 2)
    expect(page.locator(".calendar a")).to_have_attribute("title", re.compile(": 2$"))
    assert is_sound(page)
    page.get_by_label("Day", exact=True).fill("2020-03-01")
    page.get_by_role("button", name="Show").click()
    expect(page.get_by_role("article")).to_have_text(re.compile("Typed long ago"))


def test_a_note_is_found_by_typing_read_ticked_and_its_change_undone(brain, page):
    text = (
        "---\ntags: [garden]\n---\n> [!tip]- Frost\n> Not before May.\n\n- [ ] Sow [[Basil]]\n\n"
        "![[Basil#Care]]\n\n![](https://example.org/a.png) <img src=x onerror=alert(1)>"
        f"<p style='color: red'>\n\n| {'wide' * 40} |\n|--:|\n| 1 |\n"
    )
    brain.write("Tomatoes.md", text)
    brain.write("Basil.md", "Grows near [[Tomatoes]].\n## Care\nPinch the tops.\n## Else\nHidden.")
    page.goto("/changes")
    page.keyboard.press("/")
    page.wait_for_url("**/search")
    page.get_by_role("searchbox").press_sequentially("tomato")
    hits = page.locator("#results li")
    expect(hits.locator("mark").first).to_have_text("Tomatoes")
    page.get_by_text("Filters").click()
    page.get_by_label("Tag").fill("garden")
    page.wait_for_url("**/search?q=tomato&tag=garden")
    expect(hits.locator("b")).to_have_text(["Tomatoes"])
    assert is_sound(page)
    page.get_by_role("searchbox").press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator(".embed")).to_have_text(re.compile(r"Care\s+Pinch the tops\.\s*$"))
    expect(page.get_by_role("link", name="Grows near Tomatoes")).to_be_visible()
    page.get_by_text("Frost").click()
    box = page.get_by_role("checkbox", name="Sow Basil")
    for is_ticked in (True, False, True):
        box.click()
        expect(box).to_be_checked(checked=is_ticked)
    expect(box).to_be_focused()
    expect(page.get_by_text("Not before May.")).to_be_visible()
    expect(page.get_by_role("img", name="Notes: 2. Links: 1.")).to_be_visible()
    assert is_sound(page)
    page.get_by_role("link", name="History").click()
    expect(page.get_by_role("article")).to_have_count(3)
    page.goto("/changes")
    expect(page.get_by_role("insertion").first).to_contain_text("- [x] Sow")
    page.get_by_role("button", name="Undo").first.click()
    expect(news(page)).to_contain_text("Undone: Tomatoes.md")
    assert brain.note("Tomatoes.md") == text


def test_deals_are_sorted_and_found_in_the_graph(brain, page):
    for name, amount in {"Oak": 900, "Elm": 12000, "Ash": 1500}.items():
        brain.write(f"business/crm/{name}.md", f"---\ntype: crm\namount: {amount}\n---\n[[Oak]]")
    page.goto("/deals")
    for order in (["Oak", "Ash", "Elm"], ["Elm", "Ash", "Oak"]):
        page.get_by_role("link", name="Amount").click()
        expect(page.get_by_role("rowheader")).to_have_text(order)
    page.goto("/graph")
    page.get_by_role("searchbox").fill("oak")
    page.keyboard.press("Enter")
    expect(page.get_by_role("status").get_by_role("button")).to_have_text(["Ash", "Elm"])
    page.get_by_role("link", name="Oak").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Oak")


def test_twins_are_compared_merged_and_parted_again(brain, page):
    card = "---\ntype: contact\nemail: dana@example.org\n---\nLikes {}.\n"
    brain.write("Dana.md", card.format("tea"))
    brain.write("Dana Reyes.md", card.format("coffee"))
    page.goto("/proposals")
    page.get_by_role("button", name="Look again").click()
    pair = page.get_by_role("article").filter(has_text="Dana Reyes")
    expect(pair.locator("mark")).to_have_count(2)
    assert is_sound(page)
    pair.get_by_role("button", name="Merge").click()
    expect(pair).to_have_count(0)
    assert len(list(brain.vault.glob("Dana*"))) == 1
    page.get_by_role("button", name="Undo").click()
    expect(news(page)).to_contain_text("Undone")
    assert brain.note("Dana.md") == card.format("tea")


def test_a_reminder_is_paused_and_removed(brain, page):
    assert brain.cli("jobs", "add", "--say", "Water the fern", "--every", "2d").returncode == 0
    page.goto("/reminders")
    page.get_by_role("button", name="Pause: Water").click()
    expect(page.get_by_role("listitem").filter(has_text="fern")).to_contain_text("paused")
    assert is_sound(page)
    page.get_by_role("button", name="Remove: Water").click()
    expect(page.get_by_role("main")).to_contain_text("Nothing is scheduled")


def test_each_page_is_reached_from_the_menu_on_a_phone_and_a_wide_screen(brain, page):
    brain.say("Hello")
    page.get_by_role("button", name="More", exact=True).click()
    for name in (*PLACES.split(), "Status"):
        page.locator(".places").get_by_role("link", name=name).press("Enter")
        expect(page).to_have_title(re.compile(name))
        page.wait_for_load_state()
        for width in (360, 1280):
            page.set_viewport_size({"width": width, "height": 740})
            assert is_sound(page)
    expect(page.get_by_role("main")).to_contain_text("Tokens in this conversation")
    expect(page.get_by_role("img", name=": $").locator("rect")).to_have_count(1)
    expect(page.get_by_role("main")).to_contain_text("/ 100")
    page.emulate_media(color_scheme="dark")
    expect(page.locator("html")).to_have_css("background-color", "rgb(20, 23, 26)")
