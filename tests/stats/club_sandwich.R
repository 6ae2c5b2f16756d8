# Estimates, CR2 errors and Satterthwaite's degrees of freedom for each design in a folder.
suppressMessages(library(clubSandwich))
for (path in Sys.glob(file.path(commandArgs(TRUE)[1], "*.in"))) {
  rows <- read.csv(path)
  x <- as.matrix(rows[startsWith(names(rows), "x")])
  fit <- lm(rows$y ~ 0 + x, weights = rows$weight)
  found <- coef_test(fit, vcov = "CR2", cluster = rows$cluster, test = "Satterthwaite")
  write.table(found[2, c("beta", "SE", "df_Satt", "p_Satt")], sub("in$", "out", path),
              row.names = FALSE, col.names = FALSE)
}
