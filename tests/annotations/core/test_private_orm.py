"""The short cuts past the ORM, on models and values that no fast query uses yet."""

import pytest
from django.apps import apps
from django.contrib.auth.models import User
from django.db import IntegrityError, transaction
from django.db.models import Exists, F, OuterRef
from django.utils import timezone

from annotations.core import fast_queries
from annotations.core._private_orm.prepared import Prepared
from annotations.models import Annotation, Span, Task
from tests.support.rows import as_plain


def test_objects_of_every_model_are_the_orms(world):
    for model in apps.get_models():
        everything = model.objects.order_by("pk")
        assert list(map(as_plain, Prepared(everything.all)())) == list(map(as_plain, everything)), model


def test_arguments_joins_and_annotations_are_the_orms(world):
    def query(project, before, client_id):
        spans = Exists(Span.objects.filter(annotation=OuterRef("latest")))
        tasks = Task.objects.filter(project=project, lease_until__lt=before).exclude(latest__client_id=client_id)
        return (
            tasks.select_related("draw__page", "sent_back")
            .defer("draw__page__text")
            .annotate(marked=spans)
            .order_by("pk")
        )

    arguments = (
        world.ids["span"],
        timezone.now().replace(year=2999),
        Annotation.objects.filter(spans__isnull=False).first().client_id,
    )
    found = Prepared(query)(*arguments)
    assert list(map(as_plain, found)) == list(map(as_plain, query(*arguments)))
    assert len(found) == 23


def test_only_a_field_can_be_named_as_a_column(database):
    with pytest.raises(KeyError):
        fast_queries.update(Task, [1], **{"id = 1; --": 1})


def test_constants_stay_values(admin):
    odd = "100%s 'it' %% \\ ?"
    User.objects.create(username="odd", first_name=odd)

    @Prepared
    def named(username):
        users = User.objects.filter(username=username, first_name=odd, first_name__contains="%s 'i", is_staff=False)
        return users.annotate(rest=F("pk") % 1).values_list("first_name", "rest")

    assert named("odd") == [(odd, 0)]
    with transaction.atomic():
        assert named("odd") == [(odd, 0)]
        assert named("admin") == []


def test_a_fault_in_a_transaction_is_djangos_own_and_undoes_it(admin):
    @transaction.atomic
    def add_twice():
        for _ in range(2):
            fast_queries.insert(User(username="twin"))

    with pytest.raises(IntegrityError):
        add_twice()
    assert not User.objects.filter(username="twin").exists()
