import getpass
from typing import Any

from django.contrib.auth.management.commands import changepassword
from django.contrib.auth.models import User

from labeling_site.accounts.revoking import revoke_credentials


class Command(changepassword.Command):
    help = "Reset someone's password. Their browsers are signed out, and their tokens and links stop working."

    def handle(self, *args: Any, **options: Any) -> str:
        changed = super().handle(*args, **options)
        revoke_credentials(User.objects.get(username=options["username"] or getpass.getuser()))
        return f"{changed}. Their tokens and links are revoked."
