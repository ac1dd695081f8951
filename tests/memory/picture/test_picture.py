import json
import re
from pathlib import Path

from PIL import Image, ImageColor
from playwright.sync_api import expect

from brain.memory.picture import COLOURS

HOSTILE = "<img src=x onerror=document.title=1> $data"
CHOSEN = """() => {
  const {chosen, canvas} = document.querySelector(".graph").graph;
  const [r, g, b] = canvas.getContext("2d").getImageData(chosen.left, chosen.top, 1, 1).data;
  return `rgb(${r}, ${g}, ${b})`;
}"""


def test_the_page_works_in_a_browser_at_ten_thousand_notes(cli, write, chromium):
    write({f"n{i}.md": f"[[n{i // 2}]] [[n{i // 7}]]" for i in range(1, 10_000)})
    write({f"odd/{HOSTILE}.md": "---\ntier: core\ndescription: </script><b>\n---\n[[n5]]"})
    file = Path(cli("graph", "--output", "graph.html").strip())
    page, asked = chromium.new_page(), []
    page.on("request", lambda request: asked.append(request.url))
    page.on("pageerror", asked.append)
    page.goto(file.as_uri())
    about = page.get_by_role("status")
    expect(about).to_contain_text("Notes: 10000.")
    page.get_by_role("searchbox").fill("onerror")
    about.get_by_role("button", name=HOSTILE).click()
    expect(about.get_by_role("button")).to_have_text(["n5"])
    assert about.get_by_role("link").get_attribute("href").startswith("obsidian://open?vault=")
    page.evaluate("new Promise(requestAnimationFrame)")
    colour = page.evaluate(CHOSEN)
    expect(page.get_by_role("button", name="odd 1").locator("i")).to_have_css("color", colour)
    page.get_by_label("Colour by").select_option("Use")
    expect(page.get_by_role("button", name="core 1")).to_be_visible()
    page.evaluate("new Promise(requestAnimationFrame)")
    page.mouse.click(640, 360)
    expect(about.get_by_role("link")).to_have_text(HOSTILE)
    assert (page.locator("img, b").count(), asked) == (0, [file.as_uri()])


def test_notes_are_coloured_by_type_where_most_have_one_and_lie_together(cli, write):
    write({f"{i}.md": f"---\ntype: {'book' if i % 3 else 'film'}\n---\n" for i in range(60)})
    text = Path(cli("graph", "--output", "graph.html").strip()).read_text()
    data = json.loads(re.search(r'json">(.*?)</script>', text)[1])
    title, names, groups = data["colourings"][0]
    assert (title, names) == ("Type", ["other", "book", "film"])
    points = [complex(x, y) for *_, x, y in data["notes"]]
    for point, group in zip(points, groups, strict=True):
        nearest = sorted(range(60), key=lambda other: abs(points[other] - point))[1]
        assert groups[nearest] == group


def test_a_neighbourhood_is_coloured_by_tier(cli, write, tmp_path):
    write({"Дана.md": "[[Old]]", "Old.md": "---\ncreated: 2001-01-01\n---\n"})
    cli("graph", "дана", "--output", "it.png")
    with Image.open(tmp_path / "it.png") as image:
        assert image.getpixel((image.width // 2, image.height // 2)) == ImageColor.getrgb(
            COLOURS["active"]
        )
        assert image.getpixel((image.width // 2 + 240, image.height // 2)) == ImageColor.getrgb(
            COLOURS["archive"]
        )
    assert "No note is called" in cli("graph", "nobody", status=1)
