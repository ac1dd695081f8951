"""What is on for a span of days: events, reminders, tasks and birthdays. It needs no model."""
