"""What goes into a release, and how two releases differ."""
