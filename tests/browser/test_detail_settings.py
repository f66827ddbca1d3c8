from playwright.sync_api import expect

from tests.support.screens import open_tab
from tests.support.site import Site


def test_an_admin_defines_details_and_writes_a_rule_about_one(tmp_path, new_window):
    with Site(tmp_path).start(workers=False) as site:
        admin = site.admin()
        path = f"projects/{admin.post('projects/', name='Odes', template='poetry-entities')['id']}/"
        window = new_window(admin, site)
        window.goto(f"{site.url}/{path}settings")
        dialog = window.get_by_role("dialog")

        window.get_by_label("Annotators link spans to entities").click()
        window.get_by_role("button", name="Add an attribute").click()
        dialog.get_by_label("Name").fill("role")
        dialog.get_by_label("Description").fill("Its part in the poem")
        dialog.get_by_role("textbox", name="Choices").fill("speaker\n\nlistener\nslip\n")
        dialog.get_by_role("button", name="Add").dblclick()
        window.get_by_role("button", name="Edit role").click()
        dialog.get_by_label("The choice listener").fill("addressee")
        dialog.get_by_label("The choice slip").fill("")
        dialog.get_by_label("More choices").fill("chorus")
        dialog.get_by_role("button", name="Save").click()
        expect(window.get_by_text("speaker · addressee · chorus")).to_be_visible()

        for _ in range(2):
            window.get_by_role("button", name="Add a relation label").click()
            dialog.get_by_label("Name").fill("child of")
            window.keyboard.press("Enter")
            expect(window.get_by_role("button", name="Edit child of")).to_be_visible()
        expect(dialog.get_by_text("already has the relation label child of")).to_be_visible()
        window.keyboard.press("Escape")
        assert admin.get(path)["links_spans"]

        open_tab(window, "Set up", "Guidelines")
        window.get_by_role("button", name="Write the guidelines").click()
        window.get_by_role("button", name="Add a rule").click()
        window.get_by_label("Label", exact=True).select_option(label="Attribute: role")
        window.get_by_role("textbox", name="Rule").fill("Whoever says “I” is the speaker.")
        window.get_by_role("button", name="Publish version 1").click()
        section = window.locator(".guidelines section", has_text="Attribute: role")
        expect(section).to_contain_text("One of: speaker, addressee, chorus.")
        expect(section).to_contain_text("Whoever says")
