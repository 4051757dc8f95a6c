"""Self-contained HTML reports, in which users' text stays text."""

from jinja2 import Environment, PackageLoader, StrictUndefined


def render(template: str, **context: object) -> str:
    """Fill a template from ``reprolib/templates``, escaping every value."""
    environment = Environment(
        loader=PackageLoader("reprolib"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template(template).render(context)
