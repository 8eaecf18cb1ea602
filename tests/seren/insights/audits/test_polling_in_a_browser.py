from tests.support.phone import Phone, Venue

WAITING = """
    from seren.insights.audits.models import FileAudit
    FileAudit.objects.create(event=event, filename="guests.csv").event_id
"""


def test_a_page_that_polls_reloads_only_once_its_organiser_is_signed_out(stack, new_context):
    venue = Venue(stack)
    url = f"{stack.url}/admin/core/event/{venue.run(WAITING)}/insights/audit/"
    organiser, errors = Phone(new_context(), url), []
    page = organiser.open().page
    page.on("pageerror", lambda error: errors.append(error))
    page.get_by_label("Username").fill(stack.username)
    page.get_by_label("Password").fill(stack.password)
    organiser.tap("Log in")
    organiser.sees("the audit goes on")
    page.wait_for_load_state()
    page.evaluate("window.stayed = true")

    venue.run("FileAudit.objects.filter(event=event).update(filename='renamed.csv')")
    organiser.sees("renamed.csv")
    assert (page.evaluate("window.stayed"), errors) == (True, [])
    page.context.clear_cookies()
    organiser.sees("Username")
