"""The options that several commands take."""

import click

TENANT = click.option("--tenant", required=True, metavar="SLUG")
EMAIL = click.option("--email", required=True, metavar="ADDRESS")
PASSWORD = click.option("--password", help="Sets the password. Without one, log in with `login-link`.")
