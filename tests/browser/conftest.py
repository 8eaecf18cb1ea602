import pytest

from tests.support.phone import Phone, Venue


@pytest.fixture
def venue(stack):
    return Venue(stack)


@pytest.fixture
def new_phone(new_context, venue):
    """Makes phones for the venue. The test fails if a script fails on any of them."""
    phones = []

    def make(**options):
        phones.append(Phone(new_context(**options), venue.url))
        return phones[-1]

    yield make
    assert [error for phone in phones for error in phone.errors] == []


@pytest.fixture
def phone(new_phone):
    return new_phone()


@pytest.fixture
def seated(venue, phone):
    """Ada's phone, showing her table with Ben."""
    venue.run("f.make_attendee(event, name='Ben').pk")
    phone.join("Ada")
    phone.check_in()
    venue.seat_everyone()
    phone.table_number()
    return phone
