"""PyTorch's side of a job, with its best ordinary settings: sorted batches, fused AdamW, SDPA, no gradients to predict."""

import json
import resource
import sys
import warnings
from pathlib import Path
from time import perf_counter, process_time

import torch
from torch.nn import functional as F
from torch_model import SpanModel

SQUARE = 1536
WORDS_PER_BATCH = 768
IGNORED = -100


def seconds_of(work):
    start = perf_counter()
    work()
    if torch.cuda.is_initialized():
        torch.cuda.synchronize()
    return perf_counter() - start


def peak_bytes():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def train(job, model):
    optimizer = torch.optim.AdamW(model.parameters(), lr=1e-4, fused=True)

    def step(batch):
        logits, exists = model([sentence["tokens"] for sentence in batch])
        targets = torch.zeros(exists.shape, dtype=torch.long)
        for row, sentence in enumerate(batch):
            for entity in sentence["entities"]:
                start, end = entity["start"], entity["end"]
                targets[row, start:end, start:end] = IGNORED
                targets[row, start, end - 1] = 1 + model.spec["types"].index(entity["type"])
        loss = F.cross_entropy(logits[exists], targets.to(exists.device)[exists], reduction="sum") / len(batch)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 5)
        optimizer.step()
        optimizer.zero_grad()

    seconds_of(lambda: step(job["batches"][0]))
    started = process_time()
    seconds = sum(seconds_of(lambda: step(batch)) for batch in job["batches"][1:])
    outcome = {"seconds": seconds, "processorSeconds": process_time() - started, "peakBytes": peak_bytes()}
    x = torch.full((SQUARE, SQUARE), 0.001, device=model.b.device)
    return outcome | {"flopsPerSecond": 2 * 2 * SQUARE**3 / min(seconds_of(lambda: x @ x @ x) for _ in range(4))}


def sorted_batches(sentences):
    batch = []
    for index in sorted(range(len(sentences)), key=lambda index: len(sentences[index])):
        if batch and (len(batch) + 1) * len(sentences[index]) > WORDS_PER_BATCH:
            yield batch
            batch = []
        batch.append(index)
    yield batch


def crosses(a, b):
    return a["start"] < b["start"] < a["end"] < b["end"] or b["start"] < a["start"] < b["end"] < a["end"]


@torch.inference_mode()
def entities_of(model, sentences):
    found = [[] for _ in sentences]
    for batch in sorted_batches(sentences):
        logits, exists = model([sentences[index] for index in batch])
        probability, label = logits[exists].softmax(-1).max(-1)
        spans = torch.cat([exists.nonzero(), label[:, None]], 1)[label > 0]
        for row, first, last, kind in spans[probability[label > 0].argsort(descending=True)].tolist():
            entity = {"start": first, "end": last + 1, "type": model.spec["types"][kind - 1]}
            if not any(crosses(entity, other) for other in found[batch[row]]):
                found[batch[row]].append(entity)
    return found


def predict(job, model):
    model.eval()
    if job["int8"]:
        with warnings.catch_warnings(action="ignore"):
            torch.ao.quantization.quantize_dynamic(model.encoder, {torch.nn.Linear}, torch.qint8, inplace=True)
    entities_of(model, [["Warming", "up"]])
    entities = []
    seconds = seconds_of(lambda: entities.extend(entities_of(model, job["sentences"])))
    return {"seconds": seconds, "peakBytes": peak_bytes(), "entities": entities}


def device_for(job):
    if job["device"] == "cpu":
        return "cpu"
    if torch.cuda.is_available():
        return "cuda"
    print("PyTorch finds no CUDA device, so its figures are the CPU's.", file=sys.stderr)
    return "cpu"


if __name__ == "__main__":
    job = json.loads(Path(sys.argv[1]).read_text("utf8"))
    torch.set_num_threads(job["threads"])
    model = SpanModel(job["model"]).to(device_for(job))
    Path(sys.argv[2]).write_text(json.dumps((train if job["kind"] == "training" else predict)(job, model)))
