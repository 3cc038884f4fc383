"""Collects what no page may ever do."""

import re

_REPORT_VIOLATIONS = """
addEventListener("securitypolicyviolation", (event) => console.error(`CSP: ${event.violatedDirective}`));
"""


class Guard:
    def __init__(self, context, origin):
        self.offences = []
        context.add_init_script(_REPORT_VIOLATIONS)
        context.on("console", self._read_console)
        context.on("weberror", lambda thrown: self.offences.append(f"Uncaught: {thrown.error}"))
        context.route(re.compile(f"^(?!{re.escape(origin)}/)"), self._refuse)

    def _read_console(self, message):
        # Chromium logs every 4xx answer. React logs here the errors that a boundary has caught.
        if message.type == "error" and not message.text.startswith("Failed to load resource"):
            self.offences.append(message.text)

    def _refuse(self, route):
        self.offences.append(f"Request to another origin: {route.request.url}")
        route.abort()
