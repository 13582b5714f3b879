"""Each table's page, download and embed."""
