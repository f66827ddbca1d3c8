"""Items whose answers are known, for teaching annotators and checking their work."""
