"""Loads a file that Nestling wrote with another tool's library, and prints its entities as [type, text]."""

import json
import sys
from pathlib import Path


def records(path):
    return json.loads(Path(path).read_text(encoding="utf-8"))


def spacy(path):
    from spacy import blank
    from spacy.training import Example

    nlp = blank("xx")
    for text, labels in records(path):
        doc = Example.from_dict(nlp.make_doc(text), labels).reference
        assert doc.text == text and len(doc.ents) == len(labels["entities"])
        yield from ((span.label_, span.text) for span in doc.spans["sc"])


def gliner(path):
    from types import SimpleNamespace

    from gliner.data_processing import UniEncoderSpanProcessor

    # Only the preprocessing is used, which needs no tokenizer.
    processor = object.__new__(UniEncoderSpanProcessor)
    for record in records(path):
        tokens = record["tokenized_text"]
        width = max([end - start + 1 for start, end, _ in record["ner"]], default=1)
        processor.config = SimpleNamespace(max_width=width, max_len=len(tokens))
        # GLiNER keeps one type for a span, so each type is asked for alone.
        for label in {label for _, _, label in record["ner"]}:
            spans = [span for span in record["ner"] if span[2] == label]
            example = processor.preprocess_example(tokens, spans, {label: 1})
            for start, end in example["span_idx"][example["span_label"] == 1].tolist():
                yield label, " ".join(tokens[start : end + 1])


def label_studio(path):
    from label_studio_sdk.label_interface import LabelInterface

    tasks = records(path)
    values = [(task, result["value"]) for task in tasks for result in task["annotations"][0]["result"]]
    labels = "".join(f'<Label value="{label}"/>' for label in {value["labels"][0] for _, value in values})
    interface = LabelInterface(
        f'<View><Labels name="label" toName="text">{labels}</Labels><Text name="text" value="$text"/></View>'
    )
    for task in tasks:
        assert interface.validate_task({"data": task["data"]})
        assert interface.validate_annotation(task["annotations"][0])
    for task, value in values:
        yield value["labels"][0], task["data"]["text"][value["start"] : value["end"]]


def pybrat(path):
    from pybrat.parser import BratParser

    # It would raise on two types on one span, which brat allows. A line that it passes over shows in the comparison.
    for example in BratParser(error="ignore").parse(path):
        for entity in example.entities:
            # The other formats have no discontinuous entities, so they are not compared.
            if all(not example.text[a.end : b.start].strip() for a, b in zip(entity.spans, entity.spans[1:])):
                yield entity.type, example.text[entity.start : entity.end]


def seqscore(path):
    from seqscore.conll import LineSpec, ingest_conll_file

    line_spec = LineSpec(0, -1)
    for document in ingest_conll_file(
        path, "BIO", "utf-8", line_spec, ignore_document_boundaries=False, allow_comment_lines=False
    ):
        for sequence in document:
            yield from ((mention.type, " ".join(sequence.mention_tokens(mention))) for mention in sequence.mentions)


def datasets(path):
    from datasets import Dataset

    for record in Dataset.from_json(path, cache_dir=f"{path}-cache"):
        for entity in record["entities"]:
            yield entity["type"], " ".join(record["tokens"][entity["start"] : entity["end"]])


print(json.dumps(list(globals()[sys.argv[1]](sys.argv[2]))))
