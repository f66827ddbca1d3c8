"""Short cuts that rest on Django's internals. Only `fast_queries` may import them."""
