from shoutan_billing.audit import watch_the_books
from shoutan_billing.costs import record_costs
from shoutan_billing.ledger import grant, redeem, refund, settle_turns
from shoutan_common.bus.calls import Responder
from shoutan_common.jobs import Worker
from shoutan_common.messages.billing import GrantCoins, RedeemCode, RefundTurn, TokensSpent, TurnEnded
from shoutan_common.service import Service

ATTEMPTS = 300  # About a day of back-off: money is not given up on lightly.

service = Service(
    "billing",
    workers=[
        Worker.in_batches(TokensSpent, record_costs, ATTEMPTS),
        Worker.in_batches(TurnEnded, settle_turns, ATTEMPTS),
    ],
    responders=[Responder(GrantCoins, grant), Responder(RefundTurn, refund), Responder(RedeemCode, redeem)],
    tasks=[watch_the_books],
)
