"""Which certificate authorities are trusted: certifi's, SSL_CERT_FILE's and CA_FILE's."""

import os
import re
import ssl
from contextlib import suppress
from functools import cache
from pathlib import Path

from requests.utils import DEFAULT_CA_BUNDLE_PATH
from urllib3.util.ssl_ import create_urllib3_context

from sitetext.fetch.messages import FetchError, FetchFailure

_UNKNOWN_AUTHORITY = (2, 18, 19, 20, 21)  # OpenSSL's codes
_PEM = re.compile(rb"-----BEGIN CERTIFICATE-----[\w\s+/=]+-----END CERTIFICATE-----")


@cache
def context_for(ca_file: Path | None) -> ssl.SSLContext:
    """Shared by all sites, as reading the authorities costs as much as a hundred requests."""
    context = create_urllib3_context()
    context.verify_flags &= ~ssl.VERIFY_X509_STRICT  # Python 3.13 refuses what browsers take
    context.load_verify_locations(DEFAULT_CA_BUNDLE_PATH, os.environ.get("SSL_CERT_DIR") or None)
    with suppress(KeyError, OSError):  # as in OpenSSL, a stale variable adds nothing
        context.load_verify_locations(os.environ["SSL_CERT_FILE"])
    if ca_file:
        try:
            context.load_verify_locations(cadata=_certificates(ca_file.read_bytes()))
        except (OSError, ValueError) as error:
            is_content = isinstance(error, ssl.SSLError | ValueError)
            cause = "it holds no certificate" if is_content else getattr(error, "strerror", "")
            reason = f"CA_FILE = '{ca_file}' cannot be used: {cause}"
            raise FetchError(FetchFailure.TRANSIENT, reason) from None
    return context


def _certificates(content: bytes) -> str | bytes:
    """PEM with any text around it, or DER, as a .cer file may be either."""
    return b"\n".join(_PEM.findall(content)).decode() or content


def describe(error: ssl.SSLError) -> str:
    if not isinstance(error, ssl.SSLCertVerificationError):
        return f"TLS error: {error.reason}"
    is_unknown = error.verify_code in _UNKNOWN_AUTHORITY
    hint = " (if you trust its authority, name that one's certificate in CA_FILE)"
    return f"bad TLS certificate: {error.verify_message}{hint if is_unknown else ''}"
