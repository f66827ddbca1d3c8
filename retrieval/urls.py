from retrieval.resources import api as resources
from retrieval.search.api import rankers, results

urlpatterns = [*results.routes, *rankers.routes, *resources.routes]
