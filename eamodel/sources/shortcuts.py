"""Turn EA's connection strings, which its shortcut files hold too, into a URL or a path."""

import re
from collections.abc import Mapping

import sqlalchemy as sa

from eamodel.errors import SourceError

PREFIX = "EAConnectString:"

_SCHEMES = {"0": "mysql", "1": "mssql", "3": "oracle", "4": "postgresql"}
_FILE_TYPES = ("2", "8", "9", "10")
_PROVIDERS = {
    "mssql": "sqloledb|msoledbsql|sqlncli|sql server",
    "oracle": "oraoledb|msdaora|oracle",
    "mysql": "mysql|mariadb",
    "postgresql": "postgres",
}
_SETTING = re.compile(
    r"""\s*([^=;]+?)\s*=\s*(?:"((?:[^"]|"")*)"|'((?:[^']|'')*)'|\{((?:[^}]|\}\})*)\}|([^;]*))"""
    r"\s*(?:;|$)"
)
_START = re.compile(r"(?:^|;|---)\s*(?=(?:DBType|Provider|Driver|Data Source|Server)\s*=)", re.I)
_ADDRESS = re.compile(r"(?:tcp:|//)?([^,:/()@=]+)(?:[,:]\s*(\d{1,5}))?(?:/([\w.$#-]+))?")
_ATTACH = "Open the model in EA and use eamodel.attach(), or load it by the URL of its database."


def is_connection_string(text: str) -> bool:
    """Whether text is meant as a connection string."""
    return text.lower().startswith(PREFIX.lower()) or _START.search(text) is not None


def resolve(text: str) -> sa.URL | str:
    """The database, or the path of the file, that a connection string leads to."""
    text = re.sub(f"(?i)^{PREFIX}", "", text.strip()).strip()
    if not _START.search(text) and "=" not in text:
        return text.rpartition(" --- ")[2].strip(" ;")
    if re.search(r"(?i)\bConnect\s*=\s*Cloud\s*=", text):
        raise SourceError(f"The connection string leads to a Pro Cloud Server. {_ATTACH}")
    if re.search(r"(?i)\bConnectEx\s*=", text):
        raise SourceError(f"The connection string is encrypted. {_ATTACH}")
    start = _START.search(text)
    settings = _settings(re.sub(r"(?i);\s*Connect\s*=", ";", text[start.end() if start else 0 :]))
    settings |= _settings(settings.get("extended properties", ""))
    if settings.get("dbtype") in _FILE_TYPES or "jet.oledb" in settings.get("provider", "").lower():
        if path := _first(settings, "data source", "src", "dbq"):
            return path
        raise SourceError("The connection string names no file. Load the project file itself.")
    return _url(_scheme(settings), settings)


def _settings(text: str) -> dict[str, str]:
    settings = {}
    for name, double, single, braced, plain in _SETTING.findall(text):
        unquoted = double.replace('""', '"') + single.replace("''", "'") + braced.replace("}}", "}")
        settings[name.lower()] = unquoted or plain.strip()
    return settings


def _first(settings: Mapping[str, str], *names: str) -> str | None:
    return next((settings[name] for name in names if settings.get(name)), None)


def _scheme(settings: Mapping[str, str]) -> str:
    if "dbtype" in settings:
        if settings["dbtype"] in _SCHEMES:
            return _SCHEMES[settings["dbtype"]]
        raise SourceError(
            "The connection string's DBType is none of MySQL, SQL Server, Oracle and PostgreSQL. "
            "Open the model in EA and use eamodel.attach()."
        )
    driver = f"{settings.get('provider', '')} {settings.get('driver', '')}".lower()
    for scheme, pattern in _PROVIDERS.items():
        if re.search(pattern, driver):
            return scheme
    raise SourceError(
        "The connection string lacks a DBType, which says what kind of database it is. "
        "Copy all of it from EA, or use a URL such as mssql://user@host/database."
    )


def _url(scheme: str, settings: Mapping[str, str]) -> sa.URL:
    address = _first(settings, "server", "servername", "host", "dbq")
    database = _first(settings, "initial catalog", "database", "db")
    if "src" in settings:
        address, _, database = settings["src"].partition("@")
    elif not settings.get("provider", "").lower().startswith("msdasql"):
        address = address or settings.get("data source")  # For ODBC, that is no address.
    user = _first(settings, "user id", "uid", "user", "username")
    trusted = _first(settings, "integrated security", "trusted_connection") or ""
    is_trusted = scheme == "mssql" and trusted.lower() in ("sspi", "true", "yes")
    _check_complete(scheme, settings, address, database, has_login=bool(user) or is_trusted)

    parts = _ADDRESS.fullmatch(re.sub(r"^(\.|\(local\))(?=$|[\\,])", "localhost", address or ""))
    if not parts:
        raise SourceError(
            "The server in the connection string is not a host name. "
            f"Use a URL such as {scheme}://user@host/database."
        )
    port = parts[2] or settings.get("port", "")
    options = _tls_options(scheme, settings)
    if scheme == "oracle" and (service := parts[3] or database):
        options["service_name"], database = service, None
    if is_trusted:
        options["Trusted_Connection"] = "yes"
    return sa.URL.create(
        scheme,
        username=None if is_trusted else user,
        password=None if is_trusted else _first(settings, "password", "pwd"),
        host=parts[1],
        port=int(port) if port.isdecimal() else None,
        database=database,
        query=options,
    )


def _check_complete(
    scheme: str,
    settings: Mapping[str, str],
    address: str | None,
    database: str | None,
    *,
    has_login: bool,
) -> None:
    needs = {"server": address, "database": database or scheme == "oracle", "user name": has_login}
    if missing := [name for name, value in needs.items() if not value]:
        source = None if address else _first(settings, "data source", "dsn")
        where = f' Windows keeps that under the ODBC data source "{source}".' if source else ""
        raise SourceError(
            f"The connection string lacks the {' and the '.join(missing)}.{where} Use a URL such "
            f"as {scheme}://user@host/database, or open the model in EA and use eamodel.attach()."
        )


def _tls_options(scheme: str, settings: Mapping[str, str]) -> dict[str, str]:
    """What the string says about encryption, which must not get weaker on the way."""
    if scheme == "mssql":
        words = {"true": "yes", "false": "no"}
        named = {
            "Encrypt": _first(settings, "encrypt", "use encryption for data"),
            "TrustServerCertificate": _first(
                settings, "trustservercertificate", "trust server certificate"
            ),
        }
        return {name: words.get(value.lower(), value) for name, value in named.items() if value}
    mode = settings.get("sslmode", "").lower()
    if scheme == "postgresql":
        return {"sslmode": mode} if mode else {}
    if mode.startswith(("require", "verify")):
        raise SourceError(
            "The connection string asks for TLS. Use a URL that names the certificate: "
            "mysql://user@host/database?ssl_ca=ca.pem"
        )
    return {}
