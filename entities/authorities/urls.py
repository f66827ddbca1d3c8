from entities.authorities.api import entities, files, like_mentions, merging

routes = [*entities.routes, *files.routes, *merging.routes, *like_mentions.routes]
