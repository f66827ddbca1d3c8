from entities.authorities.api import entities, like_mentions

routes = [*entities.routes, *like_mentions.routes]
