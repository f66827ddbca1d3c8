from entities.names.api import entries, files, listing, networks

routes = [*listing.routes, *entries.routes, *networks.routes, *files.routes]
