from sqlmodel import col, select, update

from shoutan_common.jobs import Job
from shoutan_common.messages.billing import TurnEnded
from shoutan_common.runtime import Runtime
from shoutan_common.tables.billing import LedgerEntry, Wallet


async def settle_turn(runtime: Runtime, job: Job[TurnEnded]) -> None:
    """Never refused: what the wallet cannot cover, the system bears."""
    turn = job.message
    theirs = col(Wallet.user_id) == turn.user_id
    async with job.finish() as tx:
        balance = await tx.value(select(Wallet.balance).where(theirs).with_for_update())
        if charge := min(turn.coins, balance or 0):
            await tx.add(LedgerEntry(user_id=turn.user_id, amount=-charge, turn_id=turn.id))
            await tx.execute(update(Wallet).where(theirs).values(balance=balance - charge))
