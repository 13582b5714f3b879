"""Running a site: processes, settings, the broker, health, limits and backups."""
