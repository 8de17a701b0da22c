import pytest

from shoutan.doctor import examine
from shoutan_testing.model import Say, submit


def able(body):
    return submit({"total": "5"}) if "tools" in body else Say("Green")


def eyes_only(body):
    return Say("Green") if body["model"] == "eyes" else able(body)


@pytest.mark.parametrize(
    ("respond", "changes", "failures"),
    [
        (able, {}, {}),
        (able, {"llm_api_key": "sk-wrong"}, {"streaming": "SHOUTAN_LLM_API_KEY"}),
        (able, {"redis_url": None}, {"Redis": "SHOUTAN_REDIS_URL"}),
        (eyes_only, {"llm_roles": {"vision": {"model": "eyes"}}}, {}),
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
    assert not await examine(type(settings)(**chosen))

    output = capsys.readouterr().out
    lines = [line.split(": ", 1) for line in output.splitlines() if line.startswith("FAIL")]
    found = {name.split()[-1]: fix for name, fix in lines}
    assert "gateway" in found.pop("services")
    assert found.keys() == failures.keys()
    assert all(fix in found[name] for name, fix in failures.items())
    assert "sk-wrong" not in output


async def test_it_tries_the_embedding_model_and_counts_a_clusters_copies(runtime, model, capsys, monkeypatch):
    monkeypatch.setenv("SHOUTAN_EMBEDDINGS_BASE_URL", model.url)
    monkeypatch.setenv("SHOUTAN_EMBEDDINGS_MODEL", "vectors")
    settings, url = runtime.settings, runtime.settings.server_url("nats")
    await examine(type(settings)(**dict(settings) | {"nats_url": f"{url},{url}"}))

    output = capsys.readouterr().out
    assert "FAIL  vectors embeddings: It gave no vector (HTTP 404)" in output
    assert "SHOUTAN_NATS_REPLICAS=3" in output


async def test_it_does_not_speak_for_a_model_that_it_was_not_given(settings, capsys):
    await examine(settings)
    assert "No model was tried: SHOUTAN_LLM_MODEL is not set for this command." in capsys.readouterr().out
