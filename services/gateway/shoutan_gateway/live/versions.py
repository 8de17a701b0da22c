from uuid import UUID

from shoutan_tournament.views import TournamentView


def version_of(tournament: TournamentView, group_id: UUID | None) -> str:
    """A group's version stays as it is when another group changes, so that its pages stay too."""
    group = next((each for each in tournament.groups if each.id == group_id), None)
    if group is None:
        return str(tournament.revision)
    return f"{group.revision}.{int(group.outlook is not None)}.{len(tournament.promotions)}"
