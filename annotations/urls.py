from django.urls import include, path

from annotations.api import (
    activity,
    agreement,
    answer_lists,
    batches,
    books,
    cases,
    docket,
    guidelines,
    imports,
    people,
    practice,
    projects,
    releases,
    results,
    work,
)

of_a_project = [
    *work.routes,  # first, since routes are tried in order
    *projects.routes,
    *activity.routes,
    *imports.routes,
    *people.routes,
    *results.routes,
    *agreement.routes,
    *guidelines.routes,
    *batches.routes,
    *docket.routes,
    *cases.routes,
    *releases.routes,
    *answer_lists.routes,
    *practice.routes,
]

urlpatterns = [
    path("books/<int:book_id>/", books.BookView.as_view()),
    path("projects/", projects.ProjectsView.as_view()),
    path("projects/<int:project_id>/", include(of_a_project)),
    path("collections/<int:collection_id>/", include(activity.collection_routes)),
]
