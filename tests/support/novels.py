"""Ivanova's Table 3.7: kappa on tokens for PERSON, and for PERSON and PERX as one."""

TABLE = {
    "AliceInWonderland": (0.88, 0.90),
    "DavidCopperfield": (1.00, 0.69),
    "Emma": (0.97, 0.77),
    "Frankenstein": (1.00, 0.76),
    "MobyDick": (0.95, 0.78),
    "OliverTwist": (1.00, 0.76),
    "PrideAndPrejudice": (0.98, 0.90),
    "TheCallOfTheWild": (0.92, 0.70),
}
TYPOS = {"\u041e": "O", "\u0418-PERX": "I-PERX", "PEROSN": "PERSON"}  # the first two are in Cyrillic
