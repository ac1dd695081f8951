"""The pages, in Chromium under `brain run`."""

from playwright.sync_api import expect


def test_a_task_is_ticked_on_today_and_undone(brain, page, client):
    brain.write("Errands.md", "- [ ] Buy <b>milk</b> 📅 2020-01-01\n")
    assert "Buy &lt;b&gt;milk" in client.get("/").text
    page.goto("/")
    page.get_by_role("button", name="✓ Buy").click()
    expect(page.get_by_role("status")).to_contain_text("milk")
    assert brain.note("Errands.md").startswith("- [x]")
    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_role("button", name="✓ Buy")).to_be_visible()
