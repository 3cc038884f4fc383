"""As much of AWS KMS as Playhead uses, on loopback."""

import base64
import json
import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

ARN = "arn:aws:kms:eu-west-1:111122223333:alias/playhead"


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        answer = self.server.answer(self.headers["X-Amz-Target"].removeprefix("TrentService."), asked, self.headers)
        body = json.dumps(answer).encode()
        self.send_response(400 if "__type" in answer else 200)
        self.send_header("Content-Type", "application/x-amz-json-1.1")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


class Kms(ThreadingHTTPServer):
    """While `refusal` is set, every call gets that error."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.secrets, self.refusal = {}, None
        self.env = {
            "AWS_ENDPOINT_URL_KMS": f"http://127.0.0.1:{self.server_port}",
            "AWS_ACCESS_KEY_ID": "test",
            "AWS_SECRET_ACCESS_KEY": "test",
        }
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def new_root_key(self):
        asked = {"NumberOfBytes": 32, "EncryptionContext": {"playhead": "root key"}}
        made = self.answer("GenerateDataKeyWithoutPlaintext", asked, {"Authorization": "/eu-west-1/kms/"})
        return f"aws-kms:eu-west-1:{made['CiphertextBlob']}"

    def answer(self, action, asked, headers):
        if self.refusal:
            return {"__type": self.refusal}
        if "/eu-west-1/kms/" not in headers["Authorization"] or asked.get("KeyId", ARN) != ARN:
            return {"__type": "NotFoundException"}
        context = json.dumps(asked.get("EncryptionContext"))
        if action == "GenerateDataKeyWithoutPlaintext":
            blob = base64.b64encode(os.urandom(184)).decode()
            self.secrets[blob, context] = base64.b64encode(os.urandom(asked["NumberOfBytes"])).decode()
            return {"CiphertextBlob": blob, "KeyId": ARN}
        assert action == "Decrypt"
        secret = self.secrets.get((asked["CiphertextBlob"], context))
        return {"Plaintext": secret, "KeyId": ARN} if secret else {"__type": "InvalidCiphertextException"}
