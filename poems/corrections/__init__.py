"""People's corrections to poems: the roles of lines, typed titles and authors, and checks.

Corrections are stored apart from the poems, which are assembled again from them whenever anything changes.
"""
