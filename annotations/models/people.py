"""The released migration 0003 imports this function by this path, so it cannot move."""

import secrets


def new_pseudonym() -> str:
    return f"annotator-{secrets.token_hex(4)}"
