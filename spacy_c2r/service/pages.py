"""The page for a newcomer, and the API docs. FastAPI's own docs load scripts from other sites."""

import json
from html import escape
from importlib.resources import files
from string import Template
from typing import Any

POLICY = {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; "
        "img-src data:; connect-src 'self'; base-uri 'none'; form-action 'none'"
    )
}


def home() -> str:
    return _page("Discourse parser", _read("home.html"))


def docs(description: dict[str, Any]) -> str:
    """From the OpenAPI description."""
    info = description["info"]
    errors: dict[str, Any] = {}
    parts = [
        f"<p>{_text(info['description'])}</p>",
        '<p><a href="./">Try a text</a> · <a href="openapi.json">OpenAPI description</a></p>',
    ]
    for path, methods in description["paths"].items():
        for method, route in methods.items():
            replies = dict(route["responses"])
            [(media_type, content)] = replies.pop("200")["content"].items()
            reply = _type(content["schema"]) if media_type.endswith("json") else media_type
            parameters = {one["name"]: one["schema"] for one in route.get("parameters", ())}
            parts += [
                f"<h2>{method.upper()} {escape(path)}</h2>",
                f"<p>{_text(route['description'])} Reply: {reply}.</p>",
                _fields("Query parameter", parameters),
            ]
            errors |= replies
    causes = [[status, _text(reply["description"])] for status, reply in errors.items()]
    parts += ["<h2>Errors</h2>", _table(["Status", "Cause"], causes)]
    for name, schema in description["components"]["schemas"].items():
        parts += [
            f'<h2 id="{name}">{name}</h2><p>{_text(schema.get("description", ""))}</p>',
            _fields("Key", schema["properties"]),
        ]
    return _page(f"{info['title']} {info['version']} API", "\n".join(parts))


def _fields(heading: str, schemas: dict[str, Any]) -> str:
    rows = [
        [
            f"<code>{escape(name)}</code>",
            _type(schema),
            escape(json.dumps(schema["default"])) if "default" in schema else "",
            _text(schema.get("description", "")),
        ]
        for name, schema in schemas.items()
    ]
    return _table([heading, "Type", "Default", "Meaning"], rows) if rows else ""


def _type(schema: dict[str, Any]) -> str:
    match schema:
        case {"$ref": reference}:
            name = reference.rpartition("/")[2]
            return f'<a href="#{name}">{name}</a>'
        case {"anyOf": choices}:
            return " or ".join(map(_type, choices))
        case {"items": item}:
            return f"list of {_type(item)}"
    return schema.get("type", "any")


def _table(heading: list[str], rows: list[list[str]]) -> str:
    cells = [[f"<th>{cell}" for cell in heading], *([f"<td>{c}" for c in row] for row in rows)]
    return f"<table>{''.join('<tr>' + ''.join(row) for row in cells)}</table>"


def _text(markdown: str) -> str:
    parts = escape(markdown).split("`")
    return "".join(f"<code>{part}</code>" if n % 2 else part for n, part in enumerate(parts))


def _page(title: str, body: str) -> str:
    return Template(_read("page.html")).substitute(title=escape(title), body=body)


def _read(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")
