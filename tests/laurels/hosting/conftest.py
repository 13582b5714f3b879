import os
import uuid
from urllib.parse import urlsplit

import psycopg
import pytest


@pytest.fixture
def postgres():
    server = os.environ.get("LAURELS_TEST_POSTGRES") or os.environ.get("DATABASE_URL", "")
    if not server.startswith("postgres"):
        pytest.skip("No PostgreSQL: set LAURELS_TEST_POSTGRES")
    name = f"laurels_test_{uuid.uuid4().hex}"
    with psycopg.connect(server, autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {name}")
        yield urlsplit(server)._replace(path=f"/{name}").geturl()
        admin.execute(f"DROP DATABASE {name} WITH (FORCE)")
