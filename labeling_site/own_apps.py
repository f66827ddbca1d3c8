"""Scansion's Django apps. They are listed apart from the settings, since loading those creates the data folder."""

OWN_APPS = [
    "labeling_site",
    "cli",
    "entities",
    "active_learning",
    "retrieval",
    "poems",
    "evaluation",
    "annotations",
    "corpus",
    "operations",
    "jobs",
]
