"""Give a backbone masked-language training on unlabelled.tsv, and save it as a backbone.

python -m benchmarks.measure.masked_language BACKBONE FOLDER
"""

import random
import sys

import torch
import transformers

from axiolens.networks.hardware import Hardware
from axiolens.sources.columns import TextColumns
from axiolens.sources.dispatch import read_table
from benchmarks.shared import DATA

BATCH, WINDOW = 32, 64
RATE, HEAD_RATE = 5e-5, 1e-3  # a sentence encoder comes without the head that predicts words
UNMASKED = -100


def batches_of(tokenizer):
    """Shuffled batches of similar length."""
    table = read_table(DATA / "unlabelled.tsv")
    column = TextColumns.find(table).text
    texts = tokenizer([row[column] for row in table.rows()], truncation=True, max_length=WINDOW)
    ordered = sorted(texts.input_ids, key=len)
    batches = [ordered[start : start + BATCH] for start in range(0, len(ordered), BATCH)]
    random.shuffle(batches)
    return batches


def masked_loss(model, ids, labels):
    """The vocabulary is wider than the encoder, so only the masked tokens are held against it."""
    masked = labels != UNMASKED
    words = model.get_output_embeddings()
    with words.register_forward_pre_hook(lambda _, inputs: inputs[0][masked]):
        logits = model(ids, ids != model.config.pad_token_id).logits
    return torch.nn.functional.cross_entropy(logits, labels[masked])


if __name__ == "__main__":
    name, folder = sys.argv[1:]
    transformers.set_seed(1)
    hardware = Hardware.choose()
    tokenizer = transformers.AutoTokenizer.from_pretrained(name)
    model = transformers.AutoModelForMaskedLM.from_pretrained(name, dtype=torch.float32)
    model.to(hardware.device).train()
    batches, masker = batches_of(tokenizer), transformers.DataCollatorForLanguageModeling(tokenizer)
    encoder = set(model.base_model.parameters())
    groups = [
        {"params": [p for p in model.parameters() if (p in encoder) == inside], "lr": rate}
        for inside, rate in ((True, RATE), (False, HEAD_RATE))
    ]
    optimiser = torch.optim.AdamW(groups, fused=True)
    steps, losses = len(batches), []
    schedule = transformers.get_linear_schedule_with_warmup(optimiser, steps // 10, steps)
    for batch in map(masker, batches):
        ids, labels = (batch[key].to(hardware.device) for key in ("input_ids", "labels"))
        with hardware.autocast():
            loss = masked_loss(model, ids, labels)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1)
        optimiser.step()
        schedule.step()
        optimiser.zero_grad()
        losses.append(loss.item())
        if len(losses) % 100 == 0:
            print(f"Step {len(losses)} of {steps}: loss {sum(losses[-100:]) / 100:.3f}", flush=True)
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
