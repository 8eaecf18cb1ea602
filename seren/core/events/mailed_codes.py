"""Signing in by a code sent to an e-mail address."""

from django.conf import settings
from django.core.mail import send_mail
from django.db.models import Q
from django.utils.translation import gettext as _

from seren.core.accounts.codes import issue_code
from seren.core.accounts.limits import CODES_BY_ADDRESS, MAILS_BY_MAILBOX
from seren.core.errors import Conflict
from seren.core.events.access import members
from seren.core.jobs.outbox import enqueue
from seren.core.jobs.running import Claim
from seren.core.models import Attendee, Code, Event, Job

# Anyone can type a stranger's address when joining, so one mailbox may match several entries.
_MOST_ENTRIES = 3


def request_code(event: Event, mailbox: str, address: str) -> None:
    """Answers alike whether or not the mailbox is known; a worker does the sending."""
    if not settings.EMAIL_HOST:
        raise Conflict("no_mail", _("This server sends no e-mail. Use your personal code."))
    mailbox = mailbox.strip().lower()
    CODES_BY_ADDRESS.count(address)
    MAILS_BY_MAILBOX.count(mailbox)
    # Organisers can edit an entry's address, so it counts only while the entry is unclaimed.
    entries = members(event).filter(Q(user__email=mailbox) | Q(user=None, email=mailbox))
    for attendee in entries.order_by("pk")[:_MOST_ENTRIES]:
        enqueue(event.pk, f"{__name__}.mail_code", attendee.pk, Job.Queue.SLOW)


def mail_code(attendee_id: int, claim: Claim) -> None:
    attendee = Attendee.objects.select_related("event", "user").filter(pk=attendee_id).first()
    if attendee is None:
        return
    mailbox = attendee.user.email if attendee.user else attendee.email
    owner = {"user": attendee.user} if attendee.user else {"attendee": attendee}
    with claim.commit():
        code = issue_code(Code.Kind.MAILED, sent_to=mailbox, **owner)
    body = _(
        "The code for %(name)s is %(code)s. It works once, for 30 minutes.\n\n"
        "Type it at %(link)s\n\nIf you did not ask for it, ignore this message."
    ) % {"name": attendee.name, "code": code, "link": sign_in_link(attendee.event, code)}
    subject = _("Your code for %s") % " ".join(attendee.event.name.split())
    send_mail(subject, body, None, [mailbox])


def sign_in_link(event: Event, code: str) -> str:
    """The code rides in the fragment, which no server logs, and opening the link spends nothing."""
    return f"{event.join_url}sign-in/#{code}"
