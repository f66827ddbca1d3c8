"""Releases of a poetry corpus. They are packed, stored, sent and withdrawn as those of projects are."""
