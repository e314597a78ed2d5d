import pytest

from clustep.core.errors import Refusal
from clustep.datasets.loading import Pasted, load
from clustep.datasets.reading import Reading


@pytest.fixture
def read():
    """read(content, decimal=",") gives the table in some text, bytes or Python object."""

    def call(source, **options):
        source = Pasted(source) if isinstance(source, str | bytes) else source
        return load(source, Reading(**options), {})

    return call


@pytest.fixture
def refused(read):
    """As read, but the text of the refusal that must come."""

    def call(source, **options):
        with pytest.raises(Refusal) as caught:
            read(source, **options)
        return str(caught.value)

    return call


@pytest.fixture
def notes():
    return lambda table: " ".join(map(str, table.notes))
