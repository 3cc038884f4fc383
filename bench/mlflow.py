"""MLflow's tracking server, from PyPI in an environment of its own, set up to cost as little as it can."""

import http.client
import json
import subprocess
import sys
from contextlib import closing, suppress
from pathlib import Path

import psycopg

from tests.support.processes import clean_environment, free_port, kill, spawn, wait_for

VERSION = "3.18.2"
_ENVIRONMENT = Path(sys.prefix, f"mlflow-{VERSION}")
_QUIET = {
    "MLFLOW_DISABLE_TELEMETRY": "true",
    "DO_NOT_TRACK": "true",
    # Otherwise it fetches its prices from GitHub.
    "MLFLOW_MODEL_CATALOG_URI": "",
    # Its job runners play no part in ingest, and would be counted against it.
    "MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false",
}


def install() -> None:
    if (done := _ENVIRONMENT / "installed").exists():
        return
    subprocess.run([sys.executable, "-m", "venv", "--clear", _ENVIRONMENT], check=True)
    wanted = ["--quiet", f"mlflow=={VERSION}", "psycopg2-binary"]
    python = str(_ENVIRONMENT / "bin" / "python")
    uv = [sys.executable, "-m", "uv", "pip", "install", "--compile-bytecode", "--python", python]
    # uv is several times as quick, but knows nothing of a mirror that is set up for pip.
    if subprocess.run([*uv, *wanted], check=False).returncode:
        subprocess.run([python, "-m", "pip", "install", *wanted], check=True)
    done.touch()


class MLflow:
    def __init__(self, home: Path, database_url: str) -> None:
        self.database_url, self._port, self._log = database_url, free_port(), home / "mlflow.log"
        store = database_url.replace("postgresql:", "postgresql+psycopg2:")
        command = [_ENVIRONMENT / "bin" / "mlflow", "server", "--backend-store-uri", store, "--workers", "1"]
        command += ["--host", "127.0.0.1", "--port", str(self._port)]
        self.process = spawn(command, self._log, env=clean_environment(**_QUIET), cwd=home)
        try:
            wait_for(self._is_ready, "MLflow", seconds=180)
            self._experiment = self._new_experiment()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        kill(self.process)

    def post(self, body: bytes) -> int:
        headers = {"Content-Type": "application/x-protobuf", "X-MLflow-Experiment-Id": self._experiment}
        return self._request("POST", "/v1/traces", body, headers)[0]

    def stored_spans(self) -> int:
        with psycopg.connect(self.database_url) as connection:
            return int(connection.execute("SELECT count(*) FROM spans").fetchall()[0][0])

    def _is_ready(self) -> bool:
        if self.process.poll() is not None:
            raise SystemExit(f"MLflow did not start:\n{self._log.read_text()}")
        with suppress(OSError, http.client.HTTPException):
            return self._request("GET", "/health", None, {})[0] == 200
        return False

    def _new_experiment(self) -> str:
        headers = {"Content-Type": "application/json"}
        _, answer = self._request("POST", "/api/2.0/mlflow/experiments/create", b'{"name": "bench"}', headers)
        return str(json.loads(answer)["experiment_id"])

    def _request(self, method: str, path: str, body: bytes | None, headers: dict[str, str]) -> tuple[int, bytes]:
        with closing(http.client.HTTPConnection("127.0.0.1", self._port, timeout=600)) as connection:
            connection.request(method, path, body, headers)
            response = connection.getresponse()
            return response.status, response.read()
