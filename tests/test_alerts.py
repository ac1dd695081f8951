def said(home):
    return [row["text"] for row in home.store.rows("SELECT text FROM outbox")]


def test_alerts_back_off_and_say_when_the_fault_is_over(home, now):
    hours = []
    for hour in range(50):
        now.at = hour * 3600.0
        before = len(said(home))
        home.alerts.report("disk", "The disk is full.")
        hours += [hour] * (len(said(home)) - before)
    assert hours == [0, 1, 3, 7, 15, 27, 39]
    assert list(home.alerts.faults().values()) == ["The disk is full."]

    for _ in range(2):
        home.alerts.clear("disk")
    home.alerts.report("disk", "Full again.")
    assert said(home)[7:] == ["✅ This is over now:\n> The disk is full.", "Full again."]


def test_news_is_told_once_and_again_only_after_it_has_gone(home):
    for present in ("a", "a", "ab", "b", "ab"):
        home.alerts.tell_once("topic", {key: key.upper() for key in present})
    assert said(home) == ["A", "B", "A"]
