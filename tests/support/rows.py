from django.db.models import Model


def as_plain(row):
    """All that a model's object holds, with its related objects, in a form that can be compared."""
    if not isinstance(row, Model):
        return row
    fields = {name: value for name, value in vars(row).items() if name != "_state"}
    related = {name: as_plain(other) for name, other in row._state.fields_cache.items()}
    return type(row), fields, row._state.adding, related
