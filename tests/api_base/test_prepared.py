"""The short cuts past the ORM give what it gives."""

import pytest
from django.apps import apps
from django.contrib.auth.models import User
from django.db import IntegrityError, transaction
from django.db.models import Exists, F, OuterRef
from django.utils import timezone

from annotations.models import Annotation, Span, Task
from api_base import rows
from api_base.prepared import Prepared


def plain(row):
    fields = {name: value for name, value in vars(row).items() if name != "_state"}
    return fields, row._state.adding, {name: other and plain(other) for name, other in row._state.fields_cache.items()}


def test_objects_of_every_model_are_the_orms(world):
    for model in apps.get_models():
        everything = model.objects.order_by("pk")
        assert list(map(plain, Prepared(everything.all)())) == list(map(plain, everything)), model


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
    assert list(map(plain, found)) == list(map(plain, query(*arguments)))
    assert len(found) == 23

    found[0].draft, found[0].lease_until = [{"note": "é'"}], timezone.now()
    rows.store(found[0], "draft", "lease_until")
    assert Task.objects.values_list("draft", "lease_until").get(pk=found[0].pk) == (
        found[0].draft,
        found[0].lease_until,
    )
    with pytest.raises(KeyError):
        rows.update(Task, [found[0].pk], **{"id = 1; --": 1})


def test_constants_stay_values(admin):
    odd = "100%s 'it' %% \\ ?"
    User.objects.create(username="odd", first_name=odd)

    @Prepared
    def named(username):
        users = User.objects.filter(username=username, first_name=odd, first_name__contains="%s 'i", is_staff=False)
        return users.annotate(rest=F("pk") % 1).values_list("first_name", "rest")

    assert named("odd") == [(odd, 0)]
    with transaction.atomic():
        assert (named("odd"), named("admin")) == ([(odd, 0)], [])


def test_a_fault_in_a_transaction_is_djangos_own_and_undoes_it(admin):
    @transaction.atomic
    def add_twice():
        for _ in range(2):
            rows.insert(User(username="twin"))

    with pytest.raises(IntegrityError):
        add_twice()
    assert not User.objects.filter(username="twin").exists()
