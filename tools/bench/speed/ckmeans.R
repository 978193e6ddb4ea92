# Usage: Rscript ckmeans.R ROWS BINS INPUT OUTPUT
# Reads scores and then weights as doubles, writes labels from 0 as 32-bit
# integers, and prints the seconds that the fit took.
arguments <- commandArgs(trailingOnly = TRUE)
rows <- as.integer(arguments[1])
table <- matrix(readBin(arguments[3], "double", 2 * rows), rows)
scores <- table[, 1]
weights <- table[, 2]
solve_exactly <- Ckmeans.1d.dp::Ckmeans.1d.dp
seconds <- system.time(
  fit <- solve_exactly(scores, as.integer(arguments[2]), weights)
)
writeBin(as.integer(fit$cluster - 1), arguments[4])
cat(seconds[["elapsed"]])
