"""Prints the names of the app's settings as JSON, and which of them are secrets."""

import json

from brain.settings import Settings

names = list(Settings.names())
secret = [n for n in names if "SecretStr" in str(Settings.model_fields[n.lower()].annotation)]
print(json.dumps({"all": names, "secret": secret}))
