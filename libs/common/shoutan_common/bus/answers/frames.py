"""An answer's events as server-sent event frames."""

from typing import Any

import orjson
from pydantic_core import to_json

from shoutan_common.messages.answers import AnswerEvent, Done, Failed

OPENING_ID = 1  # The gateway's own first event.
_FINAL_LINES = {f"event: {event.event}".encode() for event in (Done, Failed)}


def frame(event_id: int, event: AnswerEvent) -> bytes:
    return b"id: %d\nevent: %s\ndata: %s\n\n" % (event_id, event.event.encode(), to_json(event))


def id_of(data: bytes) -> int:
    return int(data[4 : data.index(b"\n")])


def event_of(data: bytes) -> tuple[str, dict[str, Any]]:
    _, name, fields, *_ = data.split(b"\n")
    return name.removeprefix(b"event: ").decode(), orjson.loads(fields.removeprefix(b"data: "))


def is_final(data: bytes) -> bool:
    return data.split(b"\n", 2)[1] in _FINAL_LINES


def frames_of(transcript: bytes) -> list[bytes]:
    return [data + b"\n\n" for data in transcript.split(b"\n\n")[:-1]]
