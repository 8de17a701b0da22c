from uuid import UUID

import pytest

from shoutan_common.bus.calls import Responder, ask
from shoutan_common.errors import NotFound, ShoutanError, Unavailable
from shoutan_common.messages.ocr import RecognisedText, RecogniseText
from shoutan_common.service import Service
from shoutan_testing.system import running


async def test_replies_and_errors_cross_the_bus(runtime, settings):
    async def recognise(_, call):
        if call.upload_id.int == 0:
            raise NotFound("没有这张图")
        return RecognisedText(text="黑先")

    with pytest.raises(Unavailable):
        await ask(runtime.bus, RecogniseText(upload_id=UUID(int=1)))
    async with running(Service("reader", responders=[Responder(RecogniseText, recognise)]), settings):
        assert (await ask(runtime.bus, RecogniseText(upload_id=UUID(int=1)))).text == "黑先"
        with pytest.raises(ShoutanError, match="没有这张图") as raised:
            await ask(runtime.bus, RecogniseText(upload_id=UUID(int=0)))
    assert (raised.value.status, raised.value.retryable) == (404, False)
