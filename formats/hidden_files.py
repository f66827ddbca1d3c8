"""Files that people do not see in their folders, and so do not mean to import."""

import re

SYSTEM_FILE = re.compile(r"\._.*|\.DS_Store|__MACOSX|__ia_thumb\.jpg|Thumbs\.db|desktop\.ini", re.IGNORECASE)
HIDDEN = re.compile(r"\.([^\W\d]|[~#]).*", re.DOTALL)  # unlike titles such as "...And Other Poems" and ".007"
