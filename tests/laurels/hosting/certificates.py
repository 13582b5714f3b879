"""Certificates for a test's own servers."""

import shutil
import subprocess

import pytest


def certify(folder, name, names):
    """A self-signed certificate for `names`, such as IP:127.0.0.1, and its key."""
    if not shutil.which("openssl"):
        pytest.skip("openssl is not on the PATH")
    certificate, key = folder / f"{name}.pem", folder / f"{name}.key"
    new_key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1", "-nodes", "-keyout", key]
    about = ["-subj", f"/CN={name}", "-addext", f"subjectAltName={names}", "-days", "2"]
    subprocess.run(["openssl", "req", "-x509", *new_key, *about, "-out", certificate], check=True, capture_output=True)
    return certificate, key
