"""Items that are search results for a query, and not bare pages."""
