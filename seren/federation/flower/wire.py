"""Letters as the content of Flower's messages."""

import json

import numpy as np
from flwr.app import Array, ArrayRecord, ConfigRecord, RecordDict

from seren.federation.letters import Garbled, Kind, Letter

FLOATS = "<f4"


def pack(letter: Letter) -> RecordDict:
    # Bare bytes, since Flower's default (.npy) has a header that the reader would have to trust.
    arrays = {
        name: Array("float32", array.shape, "raw", array.astype(FLOATS).tobytes())
        for name, array in letter.arrays.items()
    }
    text = ConfigRecord({"kind": letter.kind.value, "facts": json.dumps(letter.facts)})
    return RecordDict({"text": text, "arrays": ArrayRecord(arrays)})


def unpack(content: RecordDict) -> Letter:
    try:
        text = content.config_records["text"]
        arrays = {
            name: np.frombuffer(array.data, FLOATS).reshape(array.shape).copy()
            for name, array in content.array_records["arrays"].items()
        }
        letter = Letter(Kind(str(text["kind"])), json.loads(str(text["facts"])), arrays)
    except (KeyError, ValueError, RecursionError) as error:
        raise Garbled("it is not a message of Seren's") from error
    if not isinstance(letter.facts, dict):
        raise Garbled("it is not a message of Seren's")
    return letter
