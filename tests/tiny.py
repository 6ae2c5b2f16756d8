"""Tiny backbones, and data that they can learn in seconds: each label has its own word."""

import random

from support import write_csv

from axiolens.progress import Reporter

CUES = {"Nature": "forest", "Safety": "police", "Faith": "church"}
FILLER = ["we", "should", "think", "about", "the", "town", "and", "its", "people", "now"]
OTHER = ["this", "text", "is", "nature", "safety", "faith", "against", "in", "favor", "of", "a"]
MARKS = {"labels": "favor", "threatened": "is", "opposed": "against"}
NLI_CLASSES = {0: "contradiction", 1: "ENTAILMENT", 2: "neutral"}
TAXONOMY = "\n".join(
    f'[[values]]\nname = "{name}"\ndescription = "The {cue}."' for name, cue in CUES.items()
)


def backbone(folder, family="bert", nli_classes=None):
    import torch
    import transformers
    from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors

    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", *FILLER, *CUES.values(), *OTHER, *";:."]
    tokenizer = Tokenizer(models.WordLevel({w: i for i, w in enumerate(words)}, "[UNK]"))
    tokenizer.normalizer = normalizers.Lowercase()
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
    transformers.PreTrainedTokenizerFast(
        tokenizer_object=tokenizer, pad_token="[PAD]", sep_token="[SEP]"
    ).save_pretrained(folder)
    sizes = {"vocab_size": len(words), "pad_token_id": 0}
    if family == "t5":
        sizes |= {"d_model": 32, "d_kv": 16, "d_ff": 64, "num_layers": 2, "num_heads": 2}
    else:
        sizes |= {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 2}
        sizes |= {
            "num_attention_heads": 2,
            "max_position_embeddings": 64,
            "initializer_range": 0.08,
        }
    if family == "deberta":
        sizes |= {"relative_attention": True, "pos_att_type": ["c2p", "p2c"]}
    config = transformers.AutoConfig.for_model(family, **sizes)
    kind = transformers.AutoModel
    if nli_classes:
        config.id2label, config.label2id = nli_classes, {v: k for k, v in nli_classes.items()}
        kind = transformers.AutoModelForSequenceClassification
    torch.manual_seed(0)
    kind.from_config(config).save_pretrained(folder)
    return folder


def table(path, rows=240):
    chance, lines = random.Random(0), []
    for _ in range(rows):
        labels = [name for name in CUES if chance.random() < 0.35]
        words = chance.sample(FILLER, chance.randint(3, 7)) + [CUES[name] for name in labels]
        chance.shuffle(words)
        lines.append([" ".join(words), "; ".join(labels)])
    return write_csv(path, ["text", "labels"], lines)


def directed_table(path, rows=360):
    """The word before a cue gives its direction, as in `MARKS`."""
    chance, lines = random.Random(0), []
    for _ in range(rows):
        name, mark = chance.choice(list(CUES)), chance.choice(list(MARKS))
        words = [*chance.sample(FILLER, chance.randint(2, 5)), MARKS[mark], CUES[name]]
        lines.append([" ".join(words), *(name * (mark == column) for column in MARKS)])
    return write_csv(path, ["text", *MARKS], lines)


def recipe(backbone, changes=None):
    from axiolens.training.recipe import make_recipe

    settings = {
        "backbone": str(backbone),
        "training": {"epochs": 6, "learning_rate": 3e-3, "dropout": 0, "precision": "float32"},
        "export": {"format": "safetensors"},
    }
    return make_recipe(settings, changes or {}, "The test's recipe")


def train(backbone, data, output, changes=None):
    from axiolens.training import train

    return train.train(recipe(backbone, changes), data, output, Reporter(quiet=True))


def figures(manifest):
    return manifest.validation["value"]["premise"]
