from importlib import import_module
from pkgutil import iter_modules

from alembic import context
from sqlmodel import SQLModel

from shoutan_common import tables

for module in iter_modules(tables.__path__, f"{tables.__name__}."):
    import_module(module.name)

context.configure(connection=context.config.attributes["connection"], target_metadata=SQLModel.metadata)
context.run_migrations()
