"""The desk's page for placing an event from its games."""
