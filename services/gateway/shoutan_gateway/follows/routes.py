from uuid import UUID

from fastapi import APIRouter

from shoutan_gateway.auth.guards import UserId
from shoutan_gateway.dependencies import Db, RuntimeDep
from shoutan_gateway.follows import following
from shoutan_gateway.follows.following import Following, NewFollow

router = APIRouter(prefix="/api/follows", tags=["follows"])


@router.get("")
async def list_follows(runtime: RuntimeDep, user_id: UserId) -> Following:
    return await following.list_follows(runtime, user_id)


@router.post("")
async def follow(runtime: RuntimeDep, user_id: UserId, new: NewFollow) -> Following:
    """Call it after every tap: following again changes nothing, but counts the tap's grant."""
    await following.follow(runtime.db, user_id, new)
    return await following.list_follows(runtime, user_id)


@router.delete("/{follow_id}", status_code=204)
async def unfollow(db: Db, user_id: UserId, follow_id: UUID) -> None:
    await following.unfollow(db, user_id, follow_id)
