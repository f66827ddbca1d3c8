from django.urls import path

from corpus.api import imports, library, pages

urlpatterns = [
    path("collections/", library.CollectionsView.as_view()),
    path("collections/<int:collection_id>/", library.CollectionView.as_view()),
    path("collections/<int:collection_id>/books/", library.BookListView.as_view()),
    path("collections/<int:collection_id>/imports/", imports.ImportsView.as_view()),
    path("jobs/<int:job_id>/report/", imports.ReportView.as_view()),
    path("previews/<int:job_id>/", imports.PreviewedImportView.as_view()),
    path("uploads/<uuid:upload>/", imports.UploadView.as_view()),
    path("books/<int:book_id>/pages/", library.ThumbnailsView.as_view()),
    path("books/<int:book_id>/pages/<int:index>/", pages.PageView.as_view()),
    path("pages/<int:page_id>/words/", pages.WordsView.as_view()),
    path("pages/<int:page_id>/image.jpg", pages.ImageView.as_view()),
]
