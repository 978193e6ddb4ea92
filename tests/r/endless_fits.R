# Starts fits that only an interrupt can end. After each, prints the process's
# resident kilobytes and its threads.

library(scorequant)

status_field <- function(name) {
  lines <- readLines("/proc/self/status")
  gsub("\\D", "", lines[startsWith(lines, name)])
}

report <- function(...) {
  writeLines(paste(...))
  flush(stdout())
}

set.seed(1)
scores <- matrix(rnorm(4e5), ncol = 4)
for (round in seq_len(as.integer(commandArgs(trailingOnly = TRUE)))) {
  table <- sq_table(scores)
  tryCatch(
    {
      report("fitting")
      sq_fit(table, 20, restarts = 1e6, threads = 2)
    },
    interrupt = function(condition) rm(table, envir = globalenv())
  )
  gc()
  report(status_field("VmRSS"), status_field("Threads"))
}
report(paste(sq_fit(c(-1, 1), 2)$labels, collapse = " "))
