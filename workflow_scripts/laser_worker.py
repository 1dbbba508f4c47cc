"""Runs in LASER's own environment (Python 3.10), so it imports nothing of Parlata's.

`describe` prints which Python this is and which languages LASER has. `serve FOLDER THREADS` answers each
line of JSON, {"model", "texts"}, with a line of base64: float32 unit vectors, end to end.
"""

import base64
import json
import os
import sys

# The library logs to standard output, which must carry only our answers.
answers, sys.stdout = sys.stdout, sys.stderr
# LASER3's checkpoints hold pickled settings.
os.environ["TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD"] = "1"
BATCH_TOKENS = 4000


def describe() -> None:
    from laser_encoders.language_list import LASER2_LANGUAGE, LASER3_LANGUAGE, SPM_LANGUAGE

    lists = {"laser2": list(LASER2_LANGUAGE), "laser3": list(LASER3_LANGUAGE), "own_pieces": SPM_LANGUAGE}
    json.dump({"python": sys.executable, **lists}, answers)


def serve(folder: str, threads: str) -> None:
    import torch
    from laser_encoders import LaserEncoderPipeline

    torch.set_num_threads(int(threads))
    pipelines = {}
    for request in map(json.loads, sys.stdin):
        model = request["model"]
        if model not in pipelines:
            choice = {"laser": "laser2"} if model == "laser2" else {"laser": "laser3", "lang": model}
            pipelines[model] = LaserEncoderPipeline(model_dir=folder, **choice)
            # Its default is one sentence a batch.
            pipelines[model].encoder.max_sentences, pipelines[model].encoder.max_tokens = None, BATCH_TOKENS
        vectors = pipelines[model].encode_sentences(request["texts"], normalize_embeddings=True)
        print(base64.b64encode(vectors.astype("float32").tobytes()).decode(), file=answers, flush=True)


if __name__ == "__main__":
    if sys.argv[1] == "describe":
        describe()
    else:
        serve(*sys.argv[2:])
