"""What all kinds of task share, with a folder for each feature."""
