from django.urls import include, path

from annotations.adjudication.api import case_list, cases
from annotations.agreement import api as agreement
from annotations.answers.api import lists, work
from annotations.batches import api as batches
from annotations.core.task_kind import all_kinds
from annotations.correcting import books as correcting_books
from annotations.correcting import page_numbers
from annotations.correcting import pages as correcting_pages
from annotations.exports import api as exports
from annotations.exports import page_texts
from annotations.guidelines import api as guidelines
from annotations.imports import api as imports
from annotations.labels import api as labels
from annotations.people import api as people
from annotations.people import cohorts_api as cohorts
from annotations.people import workers_api as workers
from annotations.practice import api as practice
from annotations.projects.api import activity, books, projects
from annotations.releases import api as releases
from annotations.span_details import api as span_details

of_a_project = [
    *work.routes,  # first, since routes are tried in order and every answer comes by these
    *projects.routes,
    *labels.routes,
    *span_details.routes,
    *activity.routes,
    *imports.routes,
    *people.routes,
    *cohorts.routes,
    *workers.routes,
    *exports.routes,
    *agreement.routes,
    *guidelines.routes,
    *batches.routes,
    *case_list.routes,
    *cases.routes,
    *releases.routes,
    *lists.routes,
    *practice.routes,
    *(route for kind in all_kinds() for route in kind.routes),
]

urlpatterns = [
    path("collections/<int:collection_id>/pages.jsonl", page_texts.PageTextsView.as_view()),
    path("books/<int:book_id>/", books.BookView.as_view()),
    path("projects/", projects.ProjectsView.as_view()),
    path("projects/<int:project_id>/", include(of_a_project)),
    path("collections/<int:collection_id>/", include(activity.collection_routes)),
    path("books/<int:book_id>/", include(correcting_books.routes)),
    path("books/<int:book_id>/", include(page_numbers.routes)),
    path("pages/<int:page_id>/", include(correcting_pages.routes)),
]
