from sqlalchemy import insert

from shoutan_common.db import Queries
from shoutan_common.tables.billing import TopUpCode
from shoutan_gateway.auth.typed_codes import code_hash, new_code


async def issue_codes(db: Queries, coins: int, count: int) -> list[str]:
    codes = [new_code() for _ in range(count)]
    rows = [TopUpCode(code_hash=code_hash(code).hex(), coins=coins).model_dump() for code in codes]
    await db.execute(insert(TopUpCode), rows)
    return codes
