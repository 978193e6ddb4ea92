# Nested lists as the library's analysis.

# Read the result with [[, since $ would take "class_names" for "class".
entries_of <- function(x, what) {
  keys <- names(x) %||% character(length(x))
  if (!is.list(x) || is.data.frame(x) || !all(nzchar(keys))) {
    fail(
      what, " must be a list with a name for each entry; a table of rows goes ",
      "under the name data"
    )
  }
  if (anyDuplicated(keys)) {
    fail(what, " has the key '", keys[anyDuplicated(keys)], "' twice")
  }
  Filter(Negate(is.null), x)
}

# Splits a call's arguments into the analysis's `entries` and the `options`.
split_arguments <- function(analysis, on, ...) {
  given <- list(...)
  names(given)[names(given) == "weights"] <- "weight"
  own <- seq_along(given) %in% which(names(given) %in% c(
    "interest", "class", "class_names", "signal_class", "weight"
  ))
  keys <- entries_of(c(list(on = on), given[own]), "the call")
  if (inherits(analysis, "sq_sums")) {
    if (length(keys) > 0) fail("give ", names(keys)[1], " to sq_sums instead")
    analysis <- list()
  }
  if (is.data.frame(analysis) || is.matrix(analysis)) {
    if (is.null(keys[["class"]])) fail("a table needs its column as class")
    analysis <- list(data = analysis)
  }
  entries <- entries_of(analysis, "an analysis")
  list(
    entries = c(keys, without(entries, names(keys))),
    options = do.call(named_options, given[!own])
  )
}

# Strings or doubles.
key_values <- function(key, value, what) {
  if (is.list(value)) value <- unlist(value) %||% character()
  refuse_missing(value, what)
  if (is.factor(value) || key %in% c("class_names", "signal_class")) {
    value <- as_names(value, what)
  }
  if (is.logical(value)) value <- as.integer(value)
  if (is.character(value)) value else as_doubles(value, what)
}

set_key <- function(analysis, key, value) {
  what <- paste0("the key '", key, "'")
  # Elsewhere a vector's names are incidental, as those of quantile() are.
  has_keys <- is.list(value) || grepl("[.](where|columns)$", key)
  if (!has_keys || is.null(names(value))) {
    values <- key_values(key, value, what)
    return(.Call(C_AnalysisSet, analysis$handle, key, values))
  }
  entries <- entries_of(if (is.list(value)) value else as.list(value), what)
  for (inner in names(entries)) {
    set_key(analysis, paste0(key, ".", inner), entries[[inner]])
  }
}

as_histogram <- function(fields) {
  keys <- names(entries_of(fields, "a histogram"))
  if (!setequal(union(keys, "variances"), c("edges", "yields", "variances"))) {
    fail("a histogram has edges, yields and variances, not ", toString(keys))
  }
  structure(Map(as_doubles, fields[keys], keys), class = "histogram_source")
}

# Takes a table or a histogram out of `entries`, and puts the name of its source
# in `files`. A table that is given again keeps its first name, as a file would.
take_contents <- function(analysis, entries, name) {
  key <- intersect(c("data", "files", "histogram"), names(entries))
  if (length(key) > 1) fail("'", name, "' has both ", key[1], " and ", key[2])
  if (length(key) == 0 || is.character(entries[["files"]])) return(entries)
  contents <- entries[[key]]
  known <- names(analysis$contents)
  source <- Find(function(x) identical(analysis$contents[[x]], contents), known)
  if (is.null(source)) {
    source <- make.unique(c(known, name), sep = " ")[length(known) + 1]
    analysis$contents[[source]] <-
      if (key == "histogram") as_histogram(contents) else as_columns(contents)
  }
  c(without(entries, key), files = source)
}

add_part <- function(analysis, kind, part) {
  .Call(C_AnalysisAdd, analysis$handle, kind)
  entries <- entries_of(part, paste("a", kind))
  name <- toString(entries[["name"]] %||% kind)
  if (kind == "sample") entries <- take_contents(analysis, entries, name)
  for (side in intersect(c("up", "down"), names(Filter(is.list, entries)))) {
    entries[[side]] <- take_contents(
      analysis, entries_of(entries[[side]], side), paste(name, side)
    )
  }
  for (key in names(entries)) {
    set_key(analysis, paste0(kind, ".", key), entries[[key]])
  }
}

# The short form has a sample for each class in its table.
with_classes <- function(analysis, entries) {
  entries <- take_contents(analysis, entries, "rows")
  rows <- analysis$contents[["rows"]]
  if (is.null(rows) || is.null(entries[["class"]])) return(entries)
  name <- as_string(entries[["class"]], "class")
  classes <- named_columns(rows, name, "rows")[[1]]
  refuse_missing(classes, paste0("column '", name, "'"))
  entries[["class_names"]] <- entries[["class_names"]] %||%
    sq_match_classes(unique(classes))$class_names
  entries
}

# An environment with the library's `handle`, and in `contents` the table or the
# histogram of each source that has one.
new_analysis <- function(entries) {
  analysis <- list2env(
    list(handle = .Call(C_AnalysisCreate), contents = list())
  )
  entries <- with_classes(analysis, entries)
  # Samples come first, so that a table which a variation shares is named after
  # its sample.
  for (key in names(entries)[order(names(entries) != "sample")]) {
    value <- entries[[key]]
    if (key %in% c("sample", "modifier", "channel") ||
          is.list(value) && any(vapply(value, is.list, NA))) {
      parts <- if (all(vapply(value, is.list, NA))) value else list(value)
      for (part in parts) add_part(analysis, key, part)
    } else {
      set_key(analysis, key, value)
    }
  }
  analysis
}
