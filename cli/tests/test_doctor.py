import pytest

from shoutan.doctor import _examine
from shoutan_testing.model import Say, submit


def able(body):
    return submit({"total": 5}) if "tools" in body else Say("Green")


@pytest.mark.parametrize(
    ("respond", "changes", "failures"),
    [
        (able, {}, {}),
        (able, {"llm_api_key": "sk-wrong"}, {"streaming": "SHOUTAN_LLM_API_KEY"}),
        (able, {"redis_url": None}, {"Redis": "SHOUTAN_REDIS_URL"}),
        (
            lambda _: Say("Red", usage=None),
            {},
            {"usage": "estimates", "tools": "trained", "vision": "VISION"},
        ),
    ],
)
async def test_each_failure_names_its_fix(settings, model, capsys, respond, changes, failures):
    model.respond = respond
    chosen = dict(settings) | model.settings | {"llm_roles": {"vision": {"model": "scripted"}}} | changes
    assert not await _examine(type(settings)(**chosen))

    output = capsys.readouterr().out
    lines = [line.split(": ", 1) for line in output.splitlines() if line.startswith("FAIL")]
    found = {name.split()[-1]: fix for name, fix in lines}
    assert "gateway" in found.pop("services")
    assert found.keys() == failures.keys()
    assert all(fix in found[name] for name, fix in failures.items())
    assert "sk-wrong" not in output
