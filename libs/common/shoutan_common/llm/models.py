"""The configured models, and the way to start a run on them."""

from typing import TYPE_CHECKING

from shoutan_common.llm.agents import Agent
from shoutan_common.llm.endpoints import Endpoint, endpoints_for
from shoutan_common.llm.meter import Meter, SendCost
from shoutan_common.llm.run import Run
from shoutan_common.messages.billing import Account
from shoutan_common.settings import Settings

if TYPE_CHECKING:
    from shoutan_common.llm.connection import Connection


class Models:
    def __init__(self, settings: Settings, meter: Meter) -> None:
        self._settings = settings
        self.meter = meter
        self._connections: dict[Endpoint, Connection] = {}

    def start(self, agent: Agent, account: Account, send_last_cost: SendCost | None = None) -> Run | None:
        """None when the agent has no model: every feature must do without one.

        A caller that is about to commit anyway can send the cost of the run's last call, and save a commit.
        """
        connections = self._connect(agent)
        return Run(agent, account, connections, self.meter, send_last_cost) if connections else None

    async def prepare(self, agent: Agent) -> None:
        """Pay for imports and for recognising the provider now, not in a user's first question."""
        for connection in self._connect(agent):
            await connection.profile()

    async def close(self) -> None:
        for connection in self._connections.values():
            await connection.close()

    def _connect(self, agent: Agent) -> list["Connection"]:
        endpoints = endpoints_for(self._settings, agent.role)
        for endpoint in endpoints:
            if endpoint not in self._connections:
                from shoutan_common.llm.connection import Connection  # The SDK is slow to import.

                self._connections[endpoint] = Connection(endpoint)
        return [self._connections[endpoint] for endpoint in endpoints]
