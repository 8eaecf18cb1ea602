from seren.core.formats.roster_columns import guess_columns
from seren.core.formats.rosters import read_roster, read_roster_table
from seren.roster.importing import import_roster


def import_text(event, text):
    table = read_roster_table(text.encode())
    return import_roster(event, read_roster(table, guess_columns(table)))
