"""Work that an admin assigns to chosen people."""
