"""Work that must not be lost or done twice.

A job is a database row first, and a NATS message only to wake a worker. The row says who holds the job and
how it ended, so a repeated message is harmless and a lost one is published again.
"""

from shoutan_common.jobs.job import Job, Worker
from shoutan_common.jobs.outbox import send

__all__ = ["Job", "Worker", "send"]
