"""A project's members, their roles and their invitations."""
