"""Scansion's Django apps. They are listed apart from the settings, since loading those creates the data folder."""

OWN_APPS = [
    "labeling_site",
    "cli",
    "active_learning",
    "retrieval",
    "evaluation",
    "annotations",
    "corpus",
    "operations",
    "jobs",
]
