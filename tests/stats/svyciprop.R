# Korn and Graubard's interval for the share of y in a clustered sample.
suppressMessages(library(survey))
rows <- read.csv(commandArgs(TRUE)[1])
design <- svydesign(ids = ~cluster, weights = rep(1, nrow(rows)), data = rows)
cat(format(attr(svyciprop(~y, design, method = "beta"), "ci"), digits = 10))
