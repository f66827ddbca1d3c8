from poems import api

urlpatterns = api.routes
