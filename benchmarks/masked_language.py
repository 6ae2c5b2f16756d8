"""Go on with a backbone's masked-language training on unlabelled.tsv, and save it as a backbone.

python benchmarks/masked_language.py BACKBONE FOLDER
"""

import sys

import torch
import transformers
from shared import DATA

from axiolens.networks.hardware import Hardware
from axiolens.tables.columns import TextColumns
from axiolens.tables.reading import read_table

EPOCHS, BATCH, RATE, WINDOW = 2, 128, 4e-5, 64

if __name__ == "__main__":
    name, folder = sys.argv[1:]
    transformers.set_seed(1)
    hardware, table = Hardware.choose(), read_table(DATA / "unlabelled.tsv")
    column = TextColumns.find(table).text
    tokenizer = transformers.AutoTokenizer.from_pretrained(name)
    model = transformers.AutoModelForMaskedLM.from_pretrained(name, dtype=torch.float32)
    model.to(hardware.device).train()
    texts = tokenizer([row[column] for row in table.rows], truncation=True, max_length=WINDOW)
    masker = transformers.DataCollatorForLanguageModeling(tokenizer)
    batches = torch.utils.data.DataLoader(texts.input_ids, BATCH, shuffle=True, collate_fn=masker)
    optimiser = torch.optim.AdamW(model.parameters(), RATE, fused=True)
    steps = EPOCHS * len(batches)
    schedule = transformers.get_linear_schedule_with_warmup(optimiser, steps // 10, steps)
    for epoch in range(EPOCHS):
        for batch in batches:
            ids, labels = (batch[key].to(hardware.device) for key in ("input_ids", "labels"))
            with hardware.autocast():
                loss = model(ids, ids != tokenizer.pad_token_id, labels=labels).loss
            loss.backward()
            torch.nn.utils.clip_grad_norm_(model.parameters(), 1)
            optimiser.step()
            schedule.step()
            optimiser.zero_grad()
        print(f"Epoch {epoch + 1}: the last batch's loss is {loss.item():.3f}", flush=True)
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
