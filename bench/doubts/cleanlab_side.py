"""Reads sentences with their labels and probabilities, and prints their indices as cleanlab ranks them, worst first."""

import json
import sys

import numpy as np
from cleanlab.token_classification.rank import get_label_quality_scores

sentences = json.load(sys.stdin)
scores, _ = get_label_quality_scores(
    [sentence["labels"] for sentence in sentences],
    [np.clip(sentence["probabilities"], 0, 1) for sentence in sentences],
)
json.dump(np.argsort(scores, kind="stable").tolist(), sys.stdout)
