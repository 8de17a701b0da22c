"""The job that compress handles."""

from shoutan_common.jobs import Worker
from shoutan_common.messages.chat import CompressHistory
from shoutan_common.service import Service
from shoutan_compress.fold import fold_history, give_up

service = Service(
    "compress",
    # One attempt: the conversation's next turn tries again.
    workers=[Worker(CompressHistory, fold_history, on_failure=give_up, concurrency=20, attempts=1)],
)
