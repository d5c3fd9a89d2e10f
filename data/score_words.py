"""Make `words.csv`: people's ratings of words, with a language model's score for each word.

Students need only the file. To make it again, install `torch`, `transformers`, `sentencepiece`,
`pandas` and `vaderSentiment==3.3.2`, and run this script, which downloads the model.
"""

import json
from importlib.resources import files
from pathlib import Path

import pandas as pd
import torch
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

MODEL = "google/flan-t5-base"
PROMPT = "{}\nIs the sentiment positive or negative?"
BATCH = 64


def read_ratings() -> pd.DataFrame:
    """A row for each word of letters alone that has ten ratings."""
    rows = []
    for line in files("vaderSentiment").joinpath("vader_lexicon.txt").read_text().splitlines():
        word, _, _, listed = line.split("\t")
        ratings = json.loads(listed)
        if word.isascii() and word.isalpha() and len(ratings) == 10:
            rows.append([word, *ratings])
    columns = ["word", *(f"rating_{number}" for number in range(1, 11))]
    return pd.DataFrame(rows, columns=columns).drop_duplicates("word")


@torch.inference_mode()
def score(words: list[str]) -> dict[str, float]:
    """The model's probability of answering "negative", out of the two answers together."""
    tokenizer = AutoTokenizer.from_pretrained(MODEL)
    model = AutoModelForSeq2SeqLM.from_pretrained(MODEL)
    answers = [tokenizer(answer).input_ids[0] for answer in ("positive", "negative")]
    words = sorted(words, key=lambda word: len(tokenizer(word).input_ids))  # For less padding.
    scores = []
    for start in range(0, len(words), BATCH):
        prompts = [PROMPT.format(word) for word in words[start : start + BATCH]]
        nothing_said = torch.full((len(prompts), 1), model.config.decoder_start_token_id)
        inputs = tokenizer(prompts, padding=True, return_tensors="pt")
        logits = model(**inputs, decoder_input_ids=nothing_said).logits[:, 0, answers]
        scores += logits.softmax(dim=1)[:, 1].tolist()
    return dict(zip(words, scores, strict=True))


if __name__ == "__main__":
    table = read_ratings()
    table["model_score"] = table["word"].map(score(table["word"].tolist())).round(4)
    table.to_csv(Path(__file__).with_name("words.csv"), index=False, lineterminator="\n")
