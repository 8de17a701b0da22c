from shoutan_billing.costs import record_cost
from shoutan_billing.ledger import settle_turn
from shoutan_common.jobs import Worker
from shoutan_common.messages.billing import TokensSpent, TurnEnded
from shoutan_common.service import Service

ATTEMPTS = 300  # About a day of back-off: money is not given up on lightly.

service = Service(
    "billing",
    workers=[
        Worker(TokensSpent, record_cost, attempts=ATTEMPTS),
        Worker(TurnEnded, settle_turn, attempts=ATTEMPTS),
    ],
)
