"""The brief and the review, through `brain run`, Telegram and real Claude Code."""

import json
import time
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from tests.fakes.model import usage_limit


def missed(brain, report):
    brain.query("REPLACE INTO facts VALUES (?, ?)", report, json.dumps([time.time() - 9e5, ""]))


def test_reports_that_were_missed_come_once_with_or_without_the_model(install):
    brain, now = install, datetime.now(ZoneInfo("Europe/Berlin"))
    brain.env |= {"MORNING_TIME": "00:00", "WEEKLY_TIME": f"{now:%a} 00:00"}
    brain.cli("jobs")
    done = f"- [x] Book the hall ✅ {now.date() - timedelta(1)}"
    brain.write("Party.md", f"- [ ] Call the band 📅 {now.date()}\n{done}\n")
    brain.model.on("Weekly review.", "A week of parties.")
    missed(brain, "report:morning")
    missed(brain, "report:weekly")
    brain.start()

    brief, review = brain.telegram.wait_sent("☀️"), brain.telegram.wait_sent("📊", 120)
    assert "☐ Call the band · Party" in brief["text"]
    assert "A week of parties.\n\nDone (1)\n✓ Book the hall" in review["text"]
    brain.telegram.press(review, "The whole review")
    assert "[[" not in brain.telegram.wait_sent("weekly-review")["text"]
    brain.telegram.press(brief, "Call the band")
    brain.telegram.wait_sent("✅ Call the band")

    brain.stop()
    brain.model.outage, seen = usage_limit(), len(brain.telegram.sent)
    brain.query("DELETE FROM facts WHERE name = 'weekly review:asked'")
    missed(brain, "report:weekly")
    brain.start()
    assert "parties" not in brain.telegram.wait_sent("📊", 120, after=seen)["text"]
    assert sum("☀️" in message.get("text", "") for message in brain.telegram.sent) == 1
    assert len(list(brain.vault.glob("attachments/*/*.png"))) == 1
