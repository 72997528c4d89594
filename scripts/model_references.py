"""Write the lore models' reference outputs, as PyTorch gives them, for the test of Questline's own inference.

Usage: python scripts/model_references.py > packs/lore/evaluation/model_references.jsonl      Needs: torch transformers
"""

import json
from typing import Any

import torch
from transformers import (
    AutoModel,
    AutoModelForQuestionAnswering,
    AutoModelForSequenceClassification,
    AutoTokenizer,
)

KEPT = 16  # How many of a vector's numbers are compared.
LONGEST_ANSWER = 30
WRECK = "In the autumn of 412 the lamp went dark, and the grain ship Petrel struck the reef and sank. "
CASES = [
    (
        "Who kept the light?",
        "Zoë lived by the sea.",
        "The café’s owner, Zoë Marrow, kept the Saltmere light.",
    ),
    # Long enough for DeBERTa's logarithmic buckets of distance.
    (
        "Where was Tobin?",
        "Tobin saw the wreck.",
        "Tobin spent the night in a cell at Greywick. " + WRECK * 7,
    ),
]


def run(name: str, kind: Any, *texts: str) -> tuple[Any, Any, Any, Any]:
    tokenizer = AutoTokenizer.from_pretrained(name)
    model = kind.from_pretrained(name, dtype=torch.float32).eval()
    tokens = tokenizer(*texts, return_tensors="pt")
    return tokenizer, model, tokens, model(**tokens)


def unit_sum(rows: torch.Tensor) -> list[float]:
    return list(torch.nn.functional.normalize(rows.sum(0), dim=0)[:KEPT].tolist())


def extraction(query: str, passage: str) -> dict[str, Any]:
    tokenizer, model, tokens, output = run(
        "deepset/tinyroberta-squad2", AutoModelForQuestionAnswering, query, passage
    )
    starts, ends = output.start_logits[0].tolist(), output.end_logits[0].tolist()
    inside = [at for at, sequence in enumerate(tokens.sequence_ids()) if sequence == 1]
    score, first, last = max(
        (starts[a] + ends[b], a, b)
        for a in inside
        for b in inside
        if a <= b < a + LONGEST_ANSWER
    )
    table = model.roberta.embeddings.word_embeddings.weight
    return {
        "answer": passage[
            tokens.token_to_chars(first).start : tokens.token_to_chars(last).end
        ],
        "margin": [score - starts[0] - ends[0]],
        "word": unit_sum(
            table[tokenizer(" lighthouse", add_special_tokens=False).input_ids]
            - table.mean(0)
        ),
    }


def main() -> None:
    torch.set_grad_enabled(False)
    for query, statement, passage in CASES:
        *_, embedded = run("intfloat/e5-small-v2", AutoModel, "passage: " + passage)
        *_, reranked = run(
            "cross-encoder/ms-marco-MiniLM-L6-v2",
            AutoModelForSequenceClassification,
            query,
            passage,
        )
        *_, judged = run(
            "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli",
            AutoModelForSequenceClassification,
            passage,
            statement,
        )
        entails, _, contradicts = judged.logits[0].softmax(0).tolist()
        case = {
            "query": query,
            "statement": statement,
            "passage": passage,
            "embedding": unit_sum(embedded.last_hidden_state[0]),
            "relevance": reranked.logits[0].tolist(),
            "entailment": [entails, contradicts],
        }
        print(json.dumps(case | extraction(query, passage)))


if __name__ == "__main__":
    main()
