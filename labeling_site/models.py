from django.conf import settings
from django.db import models
from django.utils import timezone


class ApiToken(models.Model):
    """A script's token. Only its digest is kept, so it cannot be shown again, or taken from a backup."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    name = models.CharField(max_length=80)
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name


class PasswordTry(models.Model):
    """A password that was wrong, or is still being checked. It is stored so that all web processes share the count."""

    name_digest = models.CharField(max_length=64, db_index=True)
    origin_digest = models.CharField(max_length=64, default="", help_text="Of its browser, or else its address.")
    created_at = models.DateTimeField(default=timezone.now, db_index=True)

    def __str__(self) -> str:
        return f"try {self.pk}"


class PasswordReset(models.Model):
    """A link that works once, and only while its maker is an admin. A new one replaces it."""

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    digest = models.CharField(max_length=64, unique=True)
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"reset for user {self.user_id}"
