"""Entity models: whole pages in, nested spans and line regions out."""
