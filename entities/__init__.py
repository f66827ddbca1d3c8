"""The index of names: tagging a collection with a project's model, and listing what it found."""
