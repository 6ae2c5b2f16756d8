"""Whose texts the shipped models learn from."""

UNLABELLED_CREDITS = [
    "Unlabelled texts from IBM-ArgQ-Rank-30kArgs (IBM); CC BY-SA 3.0",
    "Unlabelled texts from Perspectrum (Chen et al. 2019); CC BY-SA 4.0",
    "Unlabelled comments gathered with the Polis software (compdemocracy.org/polis), "
    "The Computational Democracy Project; CC BY 4.0",
]
GENRE_CREDITS = [
    "Model-labelled codes for those texts and the following ones, made for this project",
    "The UN General Debate Corpus (Jankin, Baturo and Dasandi); CC0",
    "US presidents' State of the Union and inaugural addresses; public domain",
    "Motions of the UK and Scottish parliaments, from mySociety; CC BY 4.0",
    "ETHICS (Hendrycks et al. 2021), written by crowdworkers; MIT",
    "DailyDilemmas, model-written; CC BY 4.0",
    "GoEmotions (Google), comments from Reddit; Apache-2.0",
    "Philosophy, devotion and fables from Standard Ebooks; US public domain and CC0",
    "News from Wikinews through GUM, CC BY 2.5, and from MASC",
    "FLORES v1, XQuAD and GUM's travel and academic texts; CC BY-SA and CC BY 4.0",
]
CREDITS = [
    *UNLABELLED_CREDITS,
    *GENRE_CREDITS,
    "Model-written and model-labelled texts, made for this project; CC BY-SA 4.0",
    "`python -m benchmarks.build`, in the repository of axiolens, builds the shipped models and "
    "their earlier stages",
]
TRANSLATION_CREDITS = [
    "Model-translated arguments and answers, made for this project; CC BY-SA 4.0",
    "Translated news from NTREX-128 (Microsoft); CC BY-SA 4.0",
    "Translations of the Universal Declaration of Human Rights; public domain",
]
