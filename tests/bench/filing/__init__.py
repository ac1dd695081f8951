"""The filing benchmark: a made-up vault, and messages in four languages with what each needs."""
