"""One rule for reading every text: tidying, missing answers, language, speakers, passages."""
