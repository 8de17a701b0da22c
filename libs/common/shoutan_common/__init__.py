"""What every service stands on: settings, the bus, the database, the model client and telemetry."""
