"""How long a large authority list takes to import, search and guess from: `python -m benchmarks.authorities [SIZE]`."""

# ruff: noqa: PLC0415 - these modules need Django to be set up
import random
import statistics
import sys
import time
from collections.abc import Callable
from functools import partial
from itertools import product

from benchmarks.scratch_site import scratch_site

_SYLLABLES = [first + second for first, second in product("bcdfghlmnprstv", ["a", "e", "i", "o", "an", "el", "or"])]
_TRIALS = 20


def _names(rng: random.Random, count: int) -> list[str]:
    """Made up. Given names repeat often, and family names seldom."""

    def word() -> str:
        return "".join(rng.choices(_SYLLABLES, k=rng.randint(2, 4))).title()

    given = [word() for _ in range(300)]
    return [f"{rng.choice(given)} {word()}" for _ in range(count)]


def _cpu_ms(work: Callable[[], object]) -> float:
    began = time.process_time()
    work()
    return 1000 * (time.process_time() - began)


def measure(size: int) -> None:
    from django.contrib.auth.models import User
    from django.core.management import call_command
    from django.test import Client

    from annotations.models import Project, Role
    from annotations.people.members import join_project

    call_command("migrate", verbosity=0)
    admin, annotator = Client(headers={"host": "localhost"}), Client(headers={"host": "localhost"})
    admin.force_login(User.objects.create_superuser("admin"))
    admin.post("/api/projects/", {"name": "Names", "template": "poetry-entities"}, content_type="application/json")
    project = Project.objects.get()
    user = User.objects.create_user("ann")
    join_project(project, user, Role.ANNOTATOR)
    annotator.force_login(user)
    path = f"/api/projects/{project.pk}/authority/"

    rng = random.Random(0)
    names = _names(rng, size)
    rows = (f"{name},Mr. {name.split()[1]},PER,Q{number}\n" for number, name in enumerate(names))
    send = partial(admin.post, path + "import/", "name,aliases,type,wikidata\n" + "".join(rows), "text/csv")
    print(f"import: {_cpu_ms(send) / 1000:.1f} s of CPU for {project.entities.count():,} entities")
    print(f"first guess: {_cpu_ms(partial(annotator.get, path + 'guesses/', {'words': names[0]})):.0f} ms")

    sample = rng.sample(names, _TRIALS)
    misread = [name[:-3] + "x" + name[-2:] for name in sample]
    requests: dict[str, list[tuple[str, dict[str, str]]]] = {
        "a trivial request": [("/api/session/", {})] * _TRIALS,
        "a screen of the list": [(path, {})] * _TRIALS,
        "a search of the list": [(path, {"q": name[-6:]}) for name in sample],
        "guesses for a misread name": [(path + "guesses/", {"words": words}) for words in misread],
        "guesses while typing": [(path + "guesses/", {"words": "she", "q": name[:4]}) for name in sample],
    }
    for what, calls in requests.items():
        print(f"{what}: {statistics.median(_cpu_ms(partial(annotator.get, *call)) for call in calls):.1f} ms")
    firsts = [annotator.get(path + "guesses/", {"words": words}).json()[0]["name"] for words in misread]
    print(f"right first guesses: {sum(map(str.__eq__, firsts, sample))} of {_TRIALS}")


if __name__ == "__main__":
    with scratch_site():
        measure(int(sys.argv[1]) if sys.argv[1:] else 50_000)
