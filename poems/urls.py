from poems import api, citing, page_quality
from poems.corrections import api as corrections
from poems.export import api as export
from poems.iiif import api as iiif
from poems.releases import api as releases
from poems.works import api as works

urlpatterns = [
    *api.routes,
    *citing.routes,
    *corrections.routes,
    *export.routes,
    *releases.routes,
    *page_quality.routes,
    *works.routes,
    *iiif.routes,
]
