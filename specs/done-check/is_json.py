"""Exits 0 if the reply is a JSON object with the key "capital". Otherwise the model is sent what this prints."""

import json
import sys

reply = json.load(sys.stdin)["text"]
try:
    answer = json.loads(reply)
except ValueError:
    sys.exit("The reply is not JSON. Write only the object, with no words or code fence around it.")
if not isinstance(answer, dict) or "capital" not in answer:
    sys.exit('The reply is not an object with the key "capital".')
