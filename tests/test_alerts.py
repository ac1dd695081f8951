import time

from brain import alerts


def said(home):
    return [row["text"] for row in home.store.rows("SELECT text FROM outbox")]


def test_alerts_back_off_and_say_when_the_fault_is_over(home, monkeypatch):
    hours = []
    for hour in range(50):
        monkeypatch.setattr(time, "time", lambda hour=hour: hour * 3600.0)
        before = len(said(home))
        alerts.report(home, "disk", "The disk is full.")
        hours += [hour] * (len(said(home)) - before)
    assert hours == [0, 1, 3, 7, 15, 27, 39]
    assert alerts.standing(home.store) == ["The disk is full."]

    for _ in range(2):
        alerts.clear(home, "disk")
    alerts.report(home, "disk", "Full again.")
    assert said(home)[7:] == ["✅ This is over now:\n> The disk is full.", "Full again."]
