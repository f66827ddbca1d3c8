"""A site in one ZIP, which any database and any storage can take back."""
