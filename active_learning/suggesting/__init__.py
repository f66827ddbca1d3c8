"""A project's suggesters: managing them, running them ahead of people, and serving what they suggest."""
