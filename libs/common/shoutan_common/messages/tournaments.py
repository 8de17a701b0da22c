from uuid import UUID

from shoutan_common.messages import Message


class ComputeOutlook(Message):
    group_id: UUID
