"""The morning brief and the weekly review. Code gathers their facts, so they need no model."""
