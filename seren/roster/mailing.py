"""Invitations by mail. Each is marked as it goes, so a worker that dies repeats one at most."""

from contextlib import suppress
from smtplib import SMTPDataError, SMTPRecipientsRefused

from django.conf import settings
from django.core.mail import EmailMessage, get_connection
from django.core.mail.backends.base import BaseEmailBackend
from django.db import transaction
from django.db.models import Count, Q, QuerySet
from django.utils.translation import gettext as _

from seren.core.accounts.codes import draw_code
from seren.core.errors import Conflict
from seren.core.events.access import lock_event, members, require_open
from seren.core.events.mailed_codes import sign_in_link
from seren.core.jobs.outbox import enqueue
from seren.core.jobs.running import Claim
from seren.core.models import Attendee, Code, Event, Job
from seren.roster.models import Invitation

TASK = f"{__name__}.send_invitations"
# A job sends this many and queues the next, so that sign-in codes need not wait for thousands.
MAILS_A_JOB = 50
_CLOSING = 421


def unclaimed(event: Event) -> QuerySet[Attendee]:
    return members(event).filter(user=None, is_simulated=False)


def mail_counts(event: Event) -> dict[str, int]:
    """Unclaimed entries with an address: in all, and by the state of their invitation."""
    states = {
        state: Count("pk", filter=Q(invitation__state=state)) for state in Invitation.State.values
    }
    counts = unclaimed(event).exclude(email="").aggregate(all=Count("pk"), **states)
    return {**counts, "unsent": counts["all"] - counts["sent"]}


@transaction.atomic
def invite_by_mail(event: Event, again: bool = False) -> None:
    """Queue a mail for each unclaimed entry that has had none; with `again`, for all of them."""
    require_open(event)
    if not settings.EMAIL_HOST:
        raise Conflict("no_mail", _("This server sends no e-mail. Print slips instead."))
    lock_event(event.pk)
    entries = unclaimed(event).exclude(email="")
    if not again:
        entries = entries.exclude(invitation__state__in=["waiting", "sent"])
    Invitation.objects.bulk_create(
        (Invitation(attendee_id=pk) for pk in entries.values_list("pk", flat=True)),
        batch_size=2000,
        update_conflicts=True,
        update_fields=["state"],
        unique_fields=["attendee"],
    )
    enqueue(event.pk, TASK, event.pk, Job.Queue.SLOW)


def send_invitations(event_id: int, claim: Claim) -> None:
    event = Event.objects.get(pk=event_id)
    require_open(event)
    waiting = unclaimed(event).exclude(email="").filter(invitation__state=Invitation.State.WAITING)
    counts, connection = mail_counts(event), get_connection()
    try:
        for done in range(min(counts["waiting"], MAILS_A_JOB)):
            claim.progress(1 - (counts["waiting"] - done) / counts["all"], _("Sending"))
            if attendee := waiting.order_by("pk").first():
                connection.open()
                _invite(event, attendee, connection, claim)
    except OSError as error:  # Includes every SMTP error. Its text may quote an address.
        message = _("The mail server is out of reach or takes no more mail (%s).")
        raise Conflict("mail_failed", message % type(error).__name__) from error
    finally:
        with suppress(OSError):
            connection.close()
    with claim.commit():
        if waiting.exists():
            enqueue(event_id, TASK, event_id, Job.Queue.SLOW)


def _invite(event: Event, attendee: Attendee, connection: BaseEmailBackend, claim: Claim) -> None:
    text, code = draw_code(Code.Kind.INVITATION, attendee=attendee, sent_to=attendee.email)
    with claim.commit():
        code.save()
    accepted = _deliver(_message(event, attendee, text), connection)
    with claim.commit():
        state = Invitation.State.SENT if accepted else Invitation.State.REFUSED
        Invitation.objects.filter(attendee=attendee).update(state=state)
        if not accepted:
            code.delete()


def _deliver(message: EmailMessage, connection: BaseEmailBackend) -> bool:
    """False if this one mail is refused. Trouble that would hit the next one too is raised."""
    try:
        connection.send_messages([message])
    except SMTPRecipientsRefused as refusal:
        if any(status == _CLOSING for status, _text in refusal.recipients.values()):
            raise
    except SMTPDataError as refusal:
        if refusal.smtp_code < 500:
            raise
    except ValueError:  # Django cannot encode the address.
        pass
    else:
        return True
    return False


def _message(event: Event, attendee: Attendee, code: str) -> EmailMessage:
    title = " ".join(event.name.split())
    body = _(
        "Hello %(name)s,\n\n"
        "%(event)s seats you at small tables with people you will enjoy meeting. "
        "To take part, open this link on your phone:\n\n%(link)s\n\n"
        "Or type the code %(code)s at %(page)s\n\n"
        "The link and the code are yours alone and work once, so do not forward this message."
    ) % {
        "name": attendee.name,
        "event": title,
        "link": sign_in_link(event, code),
        "code": code,
        "page": sign_in_page(event),
    }
    return EmailMessage(_("Your invitation to %s") % title, body, to=[attendee.email])


def sign_in_page(event: Event) -> str:
    return sign_in_link(event, "").removesuffix("#")
