import json
from uuid import uuid4

from privacy.device.reports import draw_topics
from privacy.device.topic_line import TopicLine
from tests.support.stack import wait_for


def test_the_log_of_a_real_server_holds_no_token_code_report_or_chat(stack):
    slug, seated, topics = stack.run(
        """
        from seren.core.events.topics import current_line
        from tests.security.planted import plant
        planted = plant()
        event = planted.event
        event.slug, planted.attendees["attendee"].token, current_line(event).topics
        """
    )
    start, report = len(stack.log), draw_topics([], [], TopicLine(1, tuple(topics)), 4).to_json()
    with stack.client(f"/api/v1/events/{slug}/") as http:

        def post(path, body, token=seated, **headers):
            headers |= {"Authorization": f"Bearer {token}", "Idempotency-Key": str(uuid4())}
            return http.post(path, json=body, headers=headers)

        joined = http.post("join", json={"name": "Ada"}).json()
        token, code = joined["token"], joined["personal_code"]
        statuses = [
            post(f"{stack.url}/api/v1/sign-in", {"code": code}, token),
            post("reports", {"report": report}, token),
            post("meetings/1-1/messages", {"text": "secret-chat"}),
            post("reports", {"report": report | {"k": 99}}),
            post(f"{stack.url}/api/v1/sign-in", {"code": f"{code}0"}),
            post(f"{code}?token={token}", {"text": "secret-chat"}),
            post("me", {}, f"{token}0"),
            post(f"{stack.url}/e/{slug}/sign-in/?code={code}", {"code": code}),
            post(f"join?code={code}", {}, Host="elsewhere.invalid"),
        ]
        stack.run(f"Attendee.objects.filter(pk={joined['me']['id']}).update(pins=5)")
        statuses.append(http.get(f"me?code={code}", headers={"Authorization": f"Bearer {token}"}))
        stack.run(f"Attendee.objects.filter(pk={joined['me']['id']}).update(pins=[])")
    expected = [200, 201, 201, 400, 400, 404, 405, 403, 400, 500]
    assert [each.status_code for each in statuses] == expected
    wait_for(lambda: '"status": 500' in stack.log[start:])
    private = [token, seated, code, "secret-", "bins", json.dumps(report["bins"])]
    assert [each for each in private if each in stack.log[start:]] == []
