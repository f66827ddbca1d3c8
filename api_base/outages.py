"""Faults of the machine, not of the request: trying again later may work."""

import errno

from botocore.exceptions import BotoCoreError, ClientError
from django.db import InterfaceError, OperationalError

_FULL = "The server's disk is full."


def outage_in(error: BaseException) -> str:
    """A sentence that describes the outage, or an empty string if the error is not one."""
    if getattr(error.__cause__, "sqlite_errorname", "").startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
        return "The database file is damaged, or is not a database. Restore a backup into a new data folder."
    if isinstance(error, OperationalError | InterfaceError):
        if "full" in str(error) or "No space" in str(error):
            return _FULL
        return "The database is busy, or cannot be reached or written."
    if isinstance(error, ClientError | BotoCoreError):
        return f"The site's storage failed ({error})."
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return _FULL
    return ""
