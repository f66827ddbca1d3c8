"""The commands that work on files alone, with no need of a site's database."""
