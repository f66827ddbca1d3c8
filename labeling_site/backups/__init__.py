"""Backups: a whole site in one ZIP, which can be restored to any database and any storage."""
