"""A calendar service that publishes ICS feeds at secret addresses, and ways to write one."""

from tests.fakes.server import Fake, Response

SECRET = "private-7c1e5a9b"


def event(title, *lines, uid=None):
    return "\n".join(
        ["BEGIN:VEVENT", f"UID:{uid or title}", f"SUMMARY:{title}", *lines, "END:VEVENT"]
    )


def calendar(*parts):
    lines = ["BEGIN:VCALENDAR", "VERSION:2.0", "PRODID:-//Sample//EN", *parts, "END:VCALENDAR", ""]
    return "\n".join(lines).replace("\n", "\r\n").encode()


class FakeCalendar(Fake):
    def __init__(self):
        super().__init__()
        self.feeds, self.fetches = {}, 0

    def publish(self, content, name="basic"):
        """Serve these bytes, or this whole response; return the feed's address."""
        path = f"/ical/{SECRET}/{name}.ics"
        self.feeds[path] = content
        return self.url + path

    def answer(self, request):
        self.fetches += 1
        found = self.feeds.get(request.path, Response(b"Not Found", 404))
        if isinstance(found, Response):
            return found
        return Response(found, headers={"Content-Type": "text/calendar; charset=UTF-8"})
