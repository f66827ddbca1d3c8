"""The routes for correcting text. They are here because a project's roles say who may."""
