"""Signing in, tokens for scripts, and the site's people."""
