# See shared_rules_test.sh.
library(scorequant)

rows_in <- function(path, n_columns) {
  values <- readBin(path, "double", file.size(path) / 8)
  matrix(values, ncol = n_columns, byrow = TRUE)
}

jobs <- read.table(
  file("stdin"),
  col.names = c("action", "name", "n_columns", "n_bins", "author")
)
for (job in split(jobs, seq_len(nrow(jobs)))) {
  path <- paste(job$name, job$author, "json", sep = ".")
  if (job$action == "fit") {
    rows <- rows_in(paste0(job$name, ".rows"), job$n_columns)
    rule <- sq_fit(rows, job$n_bins)
    sq_save_rule(rule, path)
  } else {
    rule <- sq_load_rule(path)
  }
  bins <- predict(rule, rows_in(paste0(job$name, ".probes"), job$n_columns))
  writeLines(paste(job$name, job$author, paste(bins, collapse = " ")))
}
