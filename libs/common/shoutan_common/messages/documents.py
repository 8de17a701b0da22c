from uuid import UUID

from shoutan_common.messages import Message


class ImportTournament(Message):
    """Make a draft from the regulations of the import that has this id."""


class DigestRulebook(Message):
    tournament_id: UUID
