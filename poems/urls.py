from poems import api, page_quality
from poems.corrections import api as corrections

urlpatterns = [*api.routes, *corrections.routes, *page_quality.routes]
