# Bins on features, for the error of a template fit.

design_rules <- function(handle, channels) {
  lapply(channels, function(channel) {
    lasting_rule(if (length(channels) == 1) {
      .Call(C_DesignRule, handle)
    } else {
      .Call(C_DesignChannelRule, handle, channel$name)
    })
  })
}

described_design <- function(handle) {
  found <- with_names(as_report(.Call(C_DesignReport, handle), "sq_design"))
  rules <- design_rules(handle, found$channels)
  found[c("rule", "rules", "workspace")] <- list(
    if (length(rules) == 1) rules[[1]], rules,
    tryCatch(
      .Call(C_DesignWorkspace, handle),
      sq_error_not_available = function(error) NULL
    )
  )
  signal_warnings(with_handle(found, handle))
}

# A grid's lists get a NaN between them, as the library takes them.
inner_edges <- function(edges) {
  if (is.null(edges)) return(NULL)
  lists <- lapply(if (is.list(edges)) edges else list(edges), function(own) {
    own <- as_doubles(own %||% numeric(), "edges")
    if (anyNA(own)) fail("edges must be finite")
    c(own, NaN)
  })
  utils::head(unlist(lists, use.names = FALSE), -1)
}

check_edge_names <- function(edges, on) {
  named <- is.list(edges) && length(edges) > 1 && !is.null(names(edges))
  if (named && !identical(names(edges), on)) {
    fail("edges has the names ", toString(names(edges)), "; give these as on")
  }
}

# A rule, a list of rules, or a design, as a list.
given_rules <- function(rule) {
  if (!inherits(rule, "sq_design")) return(if (!is.null(rule)) rules_of(rule))
  rule$rules[vapply(rule$channels, `[[`, 0L, "fixed") == 0]
}

# `bins` has one of `n_bins`, `edges` and `rules`, or none.
start_design <- function(sums, bins, options) {
  handle <- handle_of(sums)
  options <- options_handle(options)
  switch(names(bins)[1],
    edges = .Call(C_DesignFromEdges, handle, bins$edges, options),
    rules =
      .Call(C_DesignFromRules, handle, lapply(bins$rules, handle_of), options),
    .Call(
      C_DesignCreate, handle, as_count(bins$n_bins %||% 0, "n_bins"), options
    )
  )
}

# `refill(sums)` adds all rows again, for each pass that the design asks for.
design_from_sums <- function(sums, bins, refill, options) {
  handle <- start_design(sums, bins, options)
  while (!is.null(again <- .Call(C_DesignNextPass, handle))) {
    if (!is.function(refill)) {
      fail(
        "this design needs a second pass over the rows; give a function as ",
        "refill, or make the sums with more kept_rows, or with exact_edges",
        status = "not_available"
      )
    }
    refill(with_handle(sums, again))
    handle <- .Call(C_DesignResume, handle, again, options_handle(options))
  }
  described_design(handle)
}

design_from_tables <- function(entries, bins, options) {
  if (is.null(entries[["channel"]]) && length(bins$rules) > 0) {
    entries[["on"]] <- entries[["on"]] %||% bins$rules[[1]]$column_names
  }
  if (!anyNA(bins$edges)) {
    options <- with_defaults(options, list(exact_edges = bins$edges))
  }
  job <- filled_sums(entries, options)
  on.exit(.Call(C_SumsRelease, handle_of(job$sums)))
  sources <- names(job$sums$sources)
  filled <- place_among(sources, names(job$contents) %||% "") > 0
  for (name in sources[!filled]) {
    fail(
      "'", name, "' has no rows; give a data frame as data, since no files ",
      "are read"
    )
  }
  refill <- function(sums) add_all(sums, job$contents, options)
  design_from_sums(job$sums, bins, refill, options)
}

sq_design <- function(analysis, n_bins = NULL, ..., on = NULL, edges = NULL,
                      rule = NULL, refill = NULL) {
  given <- split_arguments(analysis, on, ...)
  bins <- Filter(Negate(is.null), list(
    n_bins = n_bins, edges = inner_edges(edges), rules = given_rules(rule)
  ))
  if (length(bins) > 1) fail("give only one of n_bins, edges and rule")
  check_edge_names(edges, given$entries[["on"]] %||% analysis[["on"]])
  if (inherits(analysis, "sq_sums")) {
    return(design_from_sums(analysis, bins, refill, given$options))
  }
  design_from_tables(given$entries, bins, given$options)
}

channel_rule <- function(design, channel = NULL) {
  rules <- design[["rules"]]
  if (is.null(channel) && length(rules) == 1) return(rules[[1]])
  place <- place_among(as_string(channel %||% "", "channel"), names(rules))
  if (place == 0) {
    fail(
      "name one of the design's channels, each of which has its own rule: ",
      toString(names(rules))
    )
  }
  rules[[place]]
}

predict.sq_design <- function(object, newdata, ..., channel = NULL) {
  predict(channel_rule(object, channel), newdata, ...)
}

sq_compare_designs <- function(a, b) {
  check_class(a, "sq_design", "a")
  check_class(b, "sq_design", "b")
  compared <- .Call(C_DesignCompare, handle_of(a), handle_of(b))
  with_names(deliver(compared, "sq_design_comparison"), a["interest"])
}
