import html
import json
import re
import subprocess
from pathlib import Path

from PIL import Image, ImageColor

from brain.memory.picture import COLOURS

HOSTILE = "<img src=x onerror=document.title=1> $ink"
# What a person would do, and then what they would see.
VISIT = """<script>
onerror = (message) => { document.body.dataset.error = message; };
setTimeout(() => {
  const seen = {start: byId("about").textContent};
  byId("search").value = "onerror";
  byId("search").dispatchEvent(new Event("input"));
  seen.found = [...byId("list").children].map((button) => button.textContent);
  byId("list").firstChild.click();
  network.redraw();
  const canvas = document.querySelector("canvas");
  const {x, y} = network.canvasToDOM(chosen);
  seen.colour = [...canvas.getContext("2d").getImageData(x, y, 1, 1).data.slice(0, 3)];
  seen.linked = [...byId("list").children].map((button) => button.textContent);
  seen.elements = document.querySelectorAll("img, b").length;
  document.body.dataset.seen = JSON.stringify(seen);
}, 1000);
</script>"""


def test_the_page_works_in_a_browser_at_ten_thousand_notes(cli, write, tmp_path):
    subprocess.check_call([Path(__file__).parents[3] / "scripts/apt-install.sh", "chromium"])
    write({f"n{i}.md": f"[[n{i // 2}]] [[n{i // 7}]]" for i in range(1, 10_000)})
    write({f"{HOSTILE}.md": "---\ntier: core\ndescription: </script><b>\n---\n[[n5]]"})
    page = Path(cli("graph", "--output", "graph.html").strip())
    page.write_text(page.read_text() + VISIT)
    flags = ["--headless", "--no-sandbox", "--host-resolver-rules=MAP * ~NOTFOUND"]
    flags += [f"--user-data-dir={tmp_path}/browser", "--virtual-time-budget=3000", "--dump-dom"]
    dom = subprocess.run(["chromium", *flags, page.as_uri()], capture_output=True, text=True).stdout
    body = re.search(r"<body[^\n]*", dom)[0]
    assert "data-error" not in body
    seen = json.loads(html.unescape(re.search(r'data-seen="([^"]*)"', body)[1]))
    assert seen.pop("start").startswith("10000 notes")
    core = list(ImageColor.getrgb(COLOURS["core"]))
    assert seen == {"found": [HOSTILE], "linked": ["n5"], "colour": core, "elements": 0}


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
