"""With a real, small model from the hub."""

import json
import os

MODEL = {"EMBEDDINGS": "Xenova/all-MiniLM-L6-v2"}
HUB = {name: value for name, value in os.environ.items() if name.startswith(("HF_HUB_", "SSL_"))}


def test_meaning_finds_what_shares_no_word(cli, write, tmp_path):
    def found(query):
        return [hit["path"] for hit in json.loads(cli("search", "--json", query, **MODEL, **HUB))]

    write({"a/One.md": "The car needs new tyres.", "b/Two.md": "Bake the bread for an hour."})
    assert (found("automobile repair"), found("bread")) == ([], ["b/Two.md"])
    assert not list(tmp_path.rglob("*.onnx"))
    assert "2 sections embedded" in cli("index", **MODEL, **HUB)
    write({"Three.md": "Water the ferns."})
    assert found("automobile repair") == ["a/One.md"]
    assert found("automobile repair folder:b") == []
    assert found("ferns") == ["Three.md"]
    assert "1 sections embedded" in cli("index", "--rebuild", **MODEL, **HUB)
