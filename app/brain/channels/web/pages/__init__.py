"""The pages that show the vault. Each is a function from a `Visit` to a response."""

from brain.channels.web.pages import today
from brain.channels.web.visit import page

ROUTES = [page("/", today.show)]
