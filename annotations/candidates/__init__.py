"""Items that are search results for a query, rather than whole pages."""
