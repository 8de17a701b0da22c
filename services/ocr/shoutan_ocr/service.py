"""What the ocr service handles."""

from shoutan_common.bus.calls import Responder
from shoutan_common.jobs import Worker
from shoutan_common.messages.ocr import ReadPicture, RecogniseText
from shoutan_common.service import Service
from shoutan_ocr.reading import fail_picture, read_picture, recognise_text

service = Service(
    "ocr",
    workers=[Worker(ReadPicture, read_picture, on_failure=fail_picture, concurrency=3, attempts=4)],
    responders=[Responder(RecogniseText, recognise_text, concurrency=16)],
)
