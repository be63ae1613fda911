"""Keys and certificates made on the spot, and a client that trusts them."""

from __future__ import annotations

import datetime
import ipaddress
import ssl
from dataclasses import dataclass

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, pkcs12

PASSWORD = "open sesame"
ENCRYPTION = serialization.BestAvailableEncryption(PASSWORD.encode())


@dataclass
class Party:
    key: ec.EllipticCurvePrivateKey
    certificate: x509.Certificate

    def certificate_pem(self) -> bytes:
        return self.certificate.public_bytes(Encoding.PEM)

    def key_pem(self, encryption: serialization.KeySerializationEncryption | None = None) -> bytes:
        return self.key.private_bytes(
            Encoding.PEM, serialization.PrivateFormat.PKCS8, encryption or serialization.NoEncryption()
        )


def party(name: str, issuer: Party | None = None, is_authority: bool = False) -> Party:
    key, now, day = ec.generate_private_key(ec.SECP256R1()), datetime.datetime.now(), datetime.timedelta(days=1)
    subject = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, name)])
    issuer_name = issuer.certificate.subject if issuer else subject
    builder = x509.CertificateBuilder(issuer_name, subject, key.public_key(), 1, now - day, now + day)
    builder = builder.add_extension(x509.BasicConstraints(is_authority, None), critical=True)
    addresses = x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))])
    return Party(key, builder.add_extension(addresses, False).sign(issuer.key if issuer else key, hashes.SHA256()))


ROOT = party("root", is_authority=True)
MIDDLE = party("middle", ROOT, is_authority=True)
HOST, RENEWED = party("host", MIDDLE), party("renewed", ROOT)
FRIEND, STRANGER = party("friend", ROOT), party("stranger")
CHAIN = HOST.certificate_pem() + MIDDLE.certificate_pem()
FILES = {
    "chain.pem": CHAIN,
    "key.pem": HOST.key_pem(),
    "both.pem": HOST.key_pem() + CHAIN,
    "locked.pem": HOST.key_pem(ENCRYPTION),
    "store.p12": pkcs12.serialize_key_and_certificates(
        b"host", HOST.key, HOST.certificate, [MIDDLE.certificate], ENCRYPTION
    ),
    "trust.p12": pkcs12.serialize_key_and_certificates(None, None, None, [ROOT.certificate], ENCRYPTION),
    "store.jks": b"\xfe\xed\xfe\xed\0\0\0\2",
    "store.jceks": b"\xce\xce\xce\xce\0\0\0\2",
    "password": f"{PASSWORD}\n".encode(),
    "root.pem": ROOT.certificate_pem(),
    "friend.pem": FRIEND.certificate_pem() + FRIEND.key_pem(),
    "stranger.pem": STRANGER.certificate_pem() + STRANGER.key_pem(),
}


def trusting(own: str | None = None, newest: ssl.TLSVersion = ssl.TLSVersion.TLSv1_3) -> ssl.SSLContext:
    context = ssl.create_default_context(cadata=ROOT.certificate_pem().decode())
    context.maximum_version = newest
    if own:
        context.load_cert_chain(own)
    return context
