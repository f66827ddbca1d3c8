from django.urls import include, path

from retrieval.api import poems, rankers, search

of_a_collection = [
    path("poems/", poems.PoemsView.as_view()),
    path("export/<str:name>", poems.PoemExportView.as_view()),
    path("search/", search.SearchView.as_view()),
    path("search/pages/", search.FoundPagesView.as_view()),
    path("search/rankers/", rankers.RankersView.as_view()),
    path("search/aids/", rankers.AidsView.as_view()),
    path("search/documents.jsonl", rankers.DocumentsView.as_view()),
]

urlpatterns = [
    path("collections/<int:collection_id>/", include(of_a_collection)),
    path("pages/<int:page_id>/lit/", search.LitWordsView.as_view()),
    path("books/<int:book_id>/poems/<int:number>/", poems.PoemView.as_view()),
]
