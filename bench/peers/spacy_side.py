"""spaCy's side: the spancat pipeline that `spacy init config` recommends for a CPU, trained on the same flat labels."""

import json
import random
import sys
from pathlib import Path
from time import perf_counter

import spacy
from spacy.cli.init_config import init_config
from spacy.tokens import Doc, Span
from spacy.training import Example

KEY = "sc"
SECONDS_BETWEEN_SCORES = 40
PREDICTION_BATCH = 64

# Its default of three words could never find the longer entities.
WIDEST_SPAN = 8


def example_of(nlp, sentence):
    predicted, reference = (Doc(nlp.vocab, words=sentence["tokens"]) for _ in range(2))
    reference.spans[KEY] = [Span(reference, each["start"], each["end"], each["type"]) for each in sentence["entities"]]
    return Example(predicted, reference)


def entities_of(nlp, sentences):
    docs = nlp.pipe((Doc(nlp.vocab, words=each["tokens"]) for each in sentences), batch_size=PREDICTION_BATCH)
    return [[{"start": span.start, "end": span.end, "type": span.label_} for span in doc.spans[KEY]] for doc in docs]


def outermost_f1(sentences, found):
    def covers(outer, inner):
        return outer[0] <= inner[0] and inner[1] <= outer[1] and outer[:2] != inner[:2]

    right = total = 0
    for sentence, entities in zip(sentences, found):
        gold, spans = ({(each["start"], each["end"], each["type"]) for each in side} for side in (sentence["entities"], entities))
        outermost = {span for span in spans if not any(covers(other, span) for other in spans)}
        right += len(gold & outermost)
        total += len(gold) + len(outermost)
    return 2 * right / total


def contest(job):
    spacy.util.fix_random_seed(1)
    config = init_config(lang="en", pipeline=["spancat"], optimize="efficiency")
    config["components"]["spancat"]["suggester"]["sizes"] = list(range(1, WIDEST_SPAN + 1))
    nlp = spacy.util.load_model_from_config(config, auto_fill=True)
    training = nlp.config.interpolate()["training"]
    parts = spacy.registry.resolve({name: training[name] for name in ("optimizer", "batcher")})
    examples = [example_of(nlp, sentence) for sentence in job["train"]]
    nlp.initialize(lambda: examples, sgd=parts["optimizer"])

    def batches():
        while True:
            random.shuffle(examples)
            yield from parts["batcher"](examples)

    # Scoring the dev set is off spaCy's clock, though it is on Nestling's.
    curve, trained, best = [], 0, None
    for batch in batches():
        start = perf_counter()
        nlp.update(batch, drop=training["dropout"], sgd=parts["optimizer"])
        parts["optimizer"].step_schedules()
        trained += perf_counter() - start
        if trained >= (len(curve) + 1) * SECONDS_BETWEEN_SCORES:
            f1 = outermost_f1(job["dev"], entities_of(nlp, job["dev"]))
            if all(f1 >= point["f1"] for point in curve):
                best = nlp.to_bytes()
            curve.append({"seconds": trained, "f1": f1})
            if trained >= job["seconds"]:
                break

    nlp.from_bytes(best)
    start = perf_counter()
    entities = entities_of(nlp, job["test"])
    return {"curve": curve, "entities": entities, "seconds": perf_counter() - start}


if __name__ == "__main__":
    Path(sys.argv[2]).write_text(json.dumps(contest(json.loads(Path(sys.argv[1]).read_text("utf8")))))
