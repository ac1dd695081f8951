"""Prints the names of the app's settings as JSON, with the secret ones and the defaults."""

import json

from brain.settings import Settings

fields = {name: Settings.model_fields[name.lower()] for name in Settings.names()}
secret = [name for name, field in fields.items() if "SecretStr" in str(field.annotation)]
defaults = {name: field.default for name, field in fields.items() if isinstance(field.default, str)}
print(json.dumps({"all": list(fields), "secret": secret, "defaults": defaults}))
