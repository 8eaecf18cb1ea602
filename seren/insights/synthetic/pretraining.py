"""Starting an event's recommender from a synthetic people.csv."""

from collections import Counter

from django.utils.translation import gettext as _

from privacy.audit.cells import CROWD
from recsys.head_starts import give_head_start
from seren.core.formats.files import FormatError
from seren.core.formats.folding import fold
from seren.core.formats.tables import read_table
from seren.core.models import Event
from seren.insights.synthesis.columns import split_choices
from seren.insights.synthetic.populations import PERSON, TOPICS, population_tree

MOST_TOPICS_A_PERSON = 50


def pretrain_from_file(event: Event, data: bytes) -> list[str]:
    """Returns the file's topics that the event lacks, commonest first. The file is not kept."""
    table = read_table(data, (PERSON, TOPICS))
    column = table.column(TOPICS)
    if column is None:
        raise FormatError(_("The file needs a column named topics. Unzip a download first."))
    tree = population_tree(event)
    known = {fold(name): at for at, (_area, name) in enumerate(tree.values())}
    unknown: Counter[str] = Counter()
    people = []
    for row in table.rows:
        names = split_choices(row.cell(column))
        if len(names) > MOST_TOPICS_A_PERSON:
            raise FormatError(
                _("Line %(line)d lists more than %(most)d topics.")
                % {"line": row.line, "most": MOST_TOPICS_A_PERSON}
            )
        unknown.update(name for name in names if fold(name) not in known)
        if own := {known[key] for key in map(fold, names) if key in known}:
            people.append(sorted(own))
    holders = Counter(topic for own in people for topic in own)
    if max(holders.values(), default=0) < CROWD:
        raise FormatError(
            _(
                "None of this event's topics is held by %d people in the file. "
                "Name topics as the Topics tab does, and join them with |."
            )
            % CROWD
        )
    give_head_start(event, list(tree), people)
    return [name for name, _people in unknown.most_common()]
