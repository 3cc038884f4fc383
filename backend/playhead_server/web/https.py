from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment


def presume_https(application: WSGIApplication) -> WSGIApplication:
    """Where the public address is https. A trusted proxy's X-Forwarded-Proto still has the last word.

    Otherwise a proxy that does not send that header, or is not trusted, would be redirected in a circle.
    """

    def middleware(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        environ["wsgi.url_scheme"] = "https"
        return application(environ, start_response)

    return middleware
