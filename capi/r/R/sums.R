# The sums of an analysis. Like accumulators, they change in place.

column_names_of <- function(x) colnames(x) %||% names(x) %||% character()

as_columns <- function(x) {
  if (!(is.list(x) || is.matrix(x)) || length(column_names_of(x)) == 0) {
    fail("rows must be a data frame, or a matrix or a list with named columns")
  }
  x
}

# The columns of these names, in any letter case. `explain(names)` may raise a
# better error for one that is missing.
named_columns <- function(x, wanted, source, explain = identity) {
  given <- column_names_of(x)
  given[is.na(given)] <- ""
  places <- sq_match_names(wanted, given)
  if (anyNA(places)) {
    explain(given)
    fail(
      "'", source, "' has no single column '", wanted[is.na(places)][1],
      "' among ", toString(given, width = 200), status = "unknown_name"
    )
  }
  columns <- lapply(places, function(j) if (is.list(x)) x[[j]] else x[, j])
  uneven <- lengths(columns) != (nrow(x) %||% length(columns[[1]]))
  if (any(uneven)) {
    fail("column '", wanted[uneven][1], "' needs one value for each row")
  }
  columns
}

text_codes <- function(sums, source, heading, column) {
  values <- unique(column)
  cells <- replace(as.character(values), is.na(values), "")
  codes <- .Call(C_SumsTextCodes, handle_of(sums), source, heading, cells)
  codes[match(column, values)]
}

# Like match(), but the C locale's bytes also match the library's UTF-8.
place_among <- function(x, texts) {
  bytes <- function(text) `Encoding<-`(text, "bytes")
  pmax(match(x, texts, 0), match(bytes(x), bytes(texts), 0))
}

add_rows <- function(sums, name, x, options) {
  add <- function(rows, names) {
    .Call(
      C_SumsAdd, handle_of(sums), name, rows, names, options_handle(options)
    )
  }
  # Without rows, the library checks the names and suggests the nearest. It
  # also looks for forgotten weights.
  explain <- function(names) add(matrix(0, 0, length(names)), names)
  place <- place_among(name, names(sums$sources))
  if (place == 0) explain("column")
  source <- sums$sources[[place]]
  if (is.data.frame(x)) refuse_totals(x)
  columns <- Map(function(column, heading) {
    what <- paste0("column '", heading, "' of '", name, "'")
    if (heading %in% source$text_columns) {
      column <- text_codes(sums, name, heading, column)
    }
    as_doubles(if (is.logical(column)) as.integer(column) else column, what)
  }, named_columns(x, source$columns, name, explain), source$columns)
  others <- column_names_of(x)
  others <- others[!is.na(others) & place_among(others, source$columns) == 0]
  explain(c(source$columns, others))
  add(do.call(cbind, columns), source$columns)
}

add_histogram <- function(sums, name, histogram) {
  .Call(
    C_SumsAddHistogram, handle_of(sums), name, histogram[["edges"]],
    histogram[["yields"]], histogram[["variances"]]
  )
}

add_all <- function(sums, contents, options) {
  for (name in names(contents)) {
    if (inherits(contents[[name]], "histogram_source")) {
      add_histogram(sums, name, contents[[name]])
    } else {
      add_rows(sums, name, contents[[name]], options)
    }
  }
}

# The sums, and what they were filled with.
filled_sums <- function(entries, options) {
  analysis <- new_analysis(entries)
  report <- as_report(.Call(C_AnalysisReport, analysis$handle), "sq_sums")
  names(report$sources) <- vapply(report$sources, `[[`, "", "name")
  sums <- structure(
    report,
    handle = .Call(C_SumsCreate, analysis$handle, options_handle(options))
  )
  add_all(sums, analysis$contents, options)
  list(sums = sums, contents = analysis$contents)
}

sq_sums <- function(analysis, on = NULL, ...) {
  given <- split_arguments(analysis, on, ...)
  filled_sums(given$entries, given$options)$sums
}

sq_add_rows <- function(sums, source, data, ...) {
  check_class(sums, "sq_sums", "sums")
  add_rows(
    sums, as_string(source, "source"), as_columns(data), named_options(...)
  )
  invisible(sums)
}

sq_add_histogram <- function(sums, source, edges, yields, variances = NULL) {
  check_class(sums, "sq_sums", "sums")
  fields <- list(edges = edges, yields = yields, variances = variances)
  add_histogram(sums, as_string(source, "source"), as_histogram(fields))
  invisible(sums)
}

sq_merge_sums <- function(sums, other) {
  check_class(sums, "sq_sums", "sums")
  if (!is.raw(other)) check_class(other, "sq_sums", "other")
  .Call(C_SumsMerge, handle_of(sums), handle_of(other) %||% other)
  invisible(sums)
}

sq_sums_to_raw <- function(sums) {
  check_class(sums, "sq_sums", "sums")
  .Call(C_SumsToBytes, handle_of(sums))
}
