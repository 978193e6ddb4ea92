# Prints the functions and methods of the given files that users can call, with
# the position and name of each argument.

package <- new.env()
for (file in commandArgs(trailingOnly = TRUE)) sys.source(file, package)

for (name in ls(package, pattern = "(^|[.])sq_")) {
  arguments <- names(formals(package[[name]]))
  # Those after the dots can only be named.
  after_dots <- seq_along(arguments) > match("...", arguments, nomatch = 1e3)
  positions <- ifelse(after_dots, "named", seq_along(arguments))
  writeLines(c(name, paste(name, positions, arguments, recycle0 = TRUE)))
}
