"""The filing benchmark's run with a provider, which here is a scripted one."""

import pytest

from tests.bench.filing.__main__ import main
from tests.fakes.model import KEY, NO_BALANCE, FakeModel, reply, tool


def test_it_reports_accuracy_twins_requests_and_cost_and_stops_when_the_provider_fails(
    tmp_path, capsys
):
    with FakeModel() as model:
        marek = tool("append_note", path="business/contacts/Marek Wozniak.md", text="On the 14th")
        twin = tool("write_note", path="business/contacts/Женя.md", content="35 евро")
        model.on("the plumber", reply("Filed.", marek))
        model.on("Женя", tool("search", query="Женя"), twin, "Записал.")
        model.on("Ayşe", NO_BALANCE)
        settings = {"MODEL_KEY": KEY, "MODEL_URL": model.url, "MODEL_PRICES": "claude=1/50"}
        settings["VAULT_PATH"] = tmp_path / "real"
        (tmp_path / ".env").write_text("".join(f"{k}={v}\n" for k, v in settings.items()))
        with pytest.raises(SystemExit, match="the provider failed"):
            main(["--provider", str(tmp_path / ".env"), "--half", "tuning", "--count", "3"])
    report = capsys.readouterr().out
    assert "a twin: business/contacts/Женя.md" in report
    # The fake says that each request holds 1,000 tokens, and each answer 20.
    assert report.splitlines()[2:] == [
        "Right: 1 of 2 (50%); en 1/1, ru 0/1",
        "Of those, asked about a near name: 0",
        "Twins: 1",
        "Requests for a message: 2.00",
        "Tokens for a message: 2,040",
        "Cost: $0.0080 in all, $0.0040 for a message",
    ]
    assert not (tmp_path / "real").exists()
