# lintr looks up the package's own functions in the installed copy.

folders <- file.path(
  Sys.getenv("SCOREQUANT_SOURCE"), c("capi/r", "tests", "tools/examples")
)
files <- list.files(folders, "[.]R$", recursive = TRUE, full.names = TRUE)
stopifnot(length(files) > 0, requireNamespace("scorequant"))
lints <- Filter(length, lapply(files, lintr::lint))
for (found in lints) print(found)
quit(status = min(1, length(lints)))
