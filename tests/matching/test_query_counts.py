from django.db import connection
from django.test.utils import CaptureQueriesContext

from matching import rounds
from matching.models import Presence
from matching.presence import set_presence
from matching.ratings import rate
from seren.core.jobs.running import run_pending
from seren.insights.results import event_results
from seren.people.erasure import erase
from seren.people.state import current_state
from tests.support.factories import make_attendee, make_attendees, make_event, seat_of


def queries_of_a_round(people):
    event, counts = make_event(), {}
    person, *_ = make_attendees(event, people)
    late = make_attendee(event, here=False)

    def count(step, act):
        with CaptureQueriesContext(connection) as queries:
            result = act()
            run_pending()
        counts[step] = len(queries)
        return result

    round_ = count("draft", lambda: rounds.start_round(event, seed=1))
    count("publish", lambda: rounds.publish(round_))
    count("arrive", lambda: set_presence(late, Presence.State.HERE))
    count("state", lambda: current_state(person))
    count("rate", lambda: rate(person, seat_of(person, round_), 4))
    count("erase", lambda: erase(late))
    count("end", lambda: rounds.end_sitting(event))
    count("results", lambda: event_results(event))
    return counts


def test_ten_times_the_people_take_no_more_queries(db):
    assert queries_of_a_round(120) == queries_of_a_round(12)
