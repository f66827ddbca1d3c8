"""The written rules that annotators follow, and their versions."""
