"""The YAML at the top of a data card, which tells Hugging Face the release's licence and where its splits are."""

import re
from collections.abc import Iterable, Sequence

import yaml

# The licences for data in https://huggingface.co/docs/hub/repositories-licenses. The Hub refuses unlisted ones.
_HUB_LICENCES = {
    "cc0-1.0",
    *(f"cc-by-{version}" for version in ("2.0", "2.5", "3.0", "4.0")),
    *(f"cc-by-{terms}-{version}" for terms in ("nc", "nc-sa") for version in ("2.0", "3.0", "4.0")),
    *(f"cc-by-{terms}-{version}" for terms in ("sa", "nc-nd") for version in ("3.0", "4.0")),
    "cc-by-nd-4.0",
    *("odc-by", "odbl", "pddl", "c-uda", "cdla-sharing-1.0", "cdla-permissive-1.0", "cdla-permissive-2.0"),
    *("etalab-2.0", "gfdl", "lgpl-lr"),
    *("mit", "apache-2.0", "bsd-2-clause", "bsd-3-clause", "mpl-2.0", "gpl-2.0", "gpl-3.0", "agpl-3.0", "unlicense"),
}
_OTHER_SPELLINGS = {"cc0": "cc0-1.0", "odbl-1.0": "odbl", "odc-by-1.0": "odc-by", "pddl-1.0": "pddl"}
_FILLER = {"licence", "license", "international", "universal", "unported"}


def project_front_matter(name: str, licence: str, splits: Iterable[str]) -> str:
    """`splits` are those that have pages."""
    gold = [{"split": split, "path": f"gold/{split}.parquet"} for split in splits]
    configs = [
        {"config_name": "gold", "default": True, "data_files": gold},
        *({"config_name": table, "data_files": f"{table}.parquet"} for table in ("annotations", "sampling")),
    ]
    return front_matter(name, licence, configs)


def front_matter(name: str, licence: str, configs: Sequence[object]) -> str:
    fields = {"pretty_name": " ".join(name.split()), **_licence_fields(licence), "configs": configs}
    return f"---\n{yaml.safe_dump(fields, allow_unicode=True, sort_keys=False)}---"


def _licence_fields(licence: str) -> dict[str, str]:
    """An unlisted licence is "other", with a name of only small letters, digits, hyphens and points."""
    if not licence.strip():
        return {"license": "unknown"}
    words = re.findall(r"[a-z0-9]+(?:\.[0-9]+)*", licence.lower())
    identifier = "-".join(word for word in words if word not in _FILLER)
    identifier = _OTHER_SPELLINGS.get(identifier, identifier)
    if identifier in _HUB_LICENCES:
        return {"license": identifier}
    return {"license": "other", "license_name": identifier or "custom"}
