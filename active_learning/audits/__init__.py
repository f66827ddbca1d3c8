"""Audits by score: `freezing` prepares one, `looks` hands out its pages, and `reading` counts their labels."""
