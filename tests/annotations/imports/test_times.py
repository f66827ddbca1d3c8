from tests.support.team import Team, import_answers


def test_times_that_a_spreadsheet_rewrote_are_counted(admin):
    team = Team(admin, pages=4)
    table = "book,leaf,label,time\nbook,1,POETRY,01/03/2024 10:00\nbook,2,PROSE,2024-03-14 10:30\nbook,3,PROSE,\n"
    report = import_answers(team, {"labels.csv": table}, dry_run=True)
    assert "Times left out, since they are not written like 2024-03-14 10:30: 1" in " ".join(report["notes"])
