"""Rules that read a book as a sequence, and turn the network's view of single pages into the roles of lines.

Each module settles some roles, in the order in which `role_prediction` calls them. Where no one sign decides, a rule
adds up weights of evidence, which are log odds.
"""
