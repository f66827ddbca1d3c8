from django.urls import include, path

from retrieval.api import poems, rankers, search
from task_kinds.relevance import api as judging

of_a_collection = [
    path("poems/", poems.PoemsView.as_view()),
    path("export/<str:name>", poems.PoemExportView.as_view()),
    path("search/", search.SearchView.as_view()),
    path("search/pages/", search.FoundPagesView.as_view()),
    path("search/rankers/", rankers.RankersView.as_view()),
    path("search/aids/", rankers.AidsView.as_view()),
    path("search/documents.jsonl", rankers.DocumentsView.as_view()),
]
of_a_project = [
    path("pool/", judging.PoolView.as_view()),
    path("queries/", judging.QueriesView.as_view()),
    path("queries/<int:query_id>/", judging.QueryView.as_view()),
    path("runs/", judging.RunsView.as_view()),
    path("runs/<int:run_id>/", judging.RunView.as_view()),
    path("leaderboard/", judging.LeaderboardView.as_view()),
    path("flow-back/", judging.FlowBackView.as_view()),
    path("pairs/", judging.PairsView.as_view()),
]

urlpatterns = [
    path("collections/<int:collection_id>/", include(of_a_collection)),
    path("projects/<int:project_id>/", include(of_a_project)),
    path("pages/<int:page_id>/lit/", search.LitWordsView.as_view()),
    path("books/<int:book_id>/poems/<int:number>/", poems.PoemView.as_view()),
]
