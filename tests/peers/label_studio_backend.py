"""A backend made with Label Studio's own kit, in that kit's environment. It prints its port."""

import sys

from label_studio_ml.api import init_app
from label_studio_ml.model import LabelStudioMLBase
from werkzeug.serving import make_server


class FirstWord(LabelStudioMLBase):
    """It gives a text's first word, or the whole text, the last label of the config."""

    def predict(self, tasks, **_):
        ((name, control),) = self.parsed_label_config.items()
        kind = control["type"].lower()
        predictions = []
        for task in tasks:
            word = task["data"][control["inputs"][0]["value"]].split()[0]
            place = {"start": 0, "end": len(word), "text": word} if kind == "labels" else {}
            value = place | {kind: control["labels"][-1:]}
            result = {"from_name": name, "to_name": control["to_name"][0], "type": kind, "value": value, "score": 0.75}
            predictions.append({"result": [result]})
        return predictions


server = make_server("127.0.0.1", 0, init_app(FirstWord, model_dir=sys.argv[1]))
print(server.server_port, flush=True)
server.serve_forever()
