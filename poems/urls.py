from poems import api, page_quality
from poems.corrections import api as corrections
from poems.works import api as works

urlpatterns = [*api.routes, *corrections.routes, *page_quality.routes, *works.routes]
