# What given bins keep. Bins come as labels, or as a rule or a fit.

rule_if_any <- function(bins) if (is_rule(bins)) rule_of(bins, "bins")

# Adds `labels` and `n_bins` to a prepared call. A rule brings its criterion.
with_labels <- function(job, bins, n_bins, name = "bins") {
  rule <- rule_if_any(bins)
  if (is.null(rule)) {
    job$labels <- as_labels(bins, name)
    own_count <- max(1L, nlevels(bins), job$labels)
  } else {
    job$labels <- predict(rule, job$table)
    own_count <- rule$n_bins
    if (is.null(job$options[["criterion"]])) {
      job$options <- with_defaults(job$options, list(
        criterion = rule$criterion,
        interest = interest_of(rule, job$table)
      ))
    }
  }
  job$n_bins <- as_count(n_bins %||% own_count, "n_bins")
  job
}

# By name where that is possible, as the table may order its columns otherwise.
interest_of <- function(rule, table) {
  named <- length(rule$column_names) > 0 && length(table$column_names) > 0
  if (named) rule$column_names[rule$interest] else rule$interest
}

prepare_labels <- function(x, bins, n_bins, weights, options) {
  with_labels(prepare(x, weights, options, rule_if_any(bins)), bins, n_bins)
}

sq_information <- function(x, bins, ..., weights = NULL, n_bins = NULL) {
  options <- named_options(...)
  if (inherits(x, "sq_accumulator")) {
    check_alone(missing(bins), options, weights, n_bins)
    fields <- .Call(C_AccumulatorInformation, handle_of(x))
  } else if (NCOL(bins) > 1) {
    job <- prepare(x, weights, options)
    fields <- .Call(
      C_FractionalReport, handle_of(job$table), as_rows(bins, "bins"),
      options_handle(job$options)
    )
  } else {
    job <- prepare_labels(x, bins, n_bins, weights, options)
    fields <- .Call(
      C_InformationReport, handle_of(job$table), job$labels, job$n_bins,
      options_handle(job$options)
    )
  }
  deliver(fields, "sq_information")
}

sq_templates <- function(x, bins, ..., weights = NULL, n_bins = NULL) {
  options <- named_options(...)
  if (inherits(x, "sq_accumulator")) {
    check_alone(missing(bins), options, weights, n_bins)
    return(deliver(.Call(C_AccumulatorTemplates, handle_of(x)), "sq_templates"))
  }
  job <- prepare_labels(x, bins, n_bins, weights, options)
  deliver(.Call(
    C_TemplatesReport, handle_of(job$table), job$labels, job$n_bins,
    options_handle(job$options)
  ), "sq_templates")
}

evaluate_rule <- function(rule, job, truth, level) {
  truth <- truth_table(truth, job$table, job$options[["truth_columns"]])
  as_report(.Call(
    C_RuleEvaluate, handle_of(rule), handle_of(job$table), handle_of(truth),
    level, options_handle(job$options)
  ), "sq_evaluation")
}

sq_evaluate <- function(x, bins, ..., weights = NULL, truth = NULL,
                        level = 0.95, n_bins = NULL) {
  options <- named_options(...)
  level <- as_number(level, "level")
  if (inherits(x, "sq_accumulator")) {
    check_alone(missing(bins), options, weights, truth, n_bins)
    fields <- .Call(C_AccumulatorEvaluate, handle_of(x), level)
    return(deliver(fields, "sq_evaluation"))
  }
  rule <- rule_if_any(bins)
  job <- prepare(x, weights, options, rule)
  if (!is.null(rule)) {
    return(signal_warnings(evaluate_rule(rule, job, truth, level)))
  }
  job <- with_labels(job, bins, n_bins)
  truth <- truth_table(truth, job$table, job$options[["truth_columns"]])
  deliver(.Call(
    C_LabelsEvaluate, handle_of(job$table), job$labels, job$n_bins,
    handle_of(truth), level, options_handle(job$options)
  ), "sq_evaluation")
}

# Only a rule knows the rows and the outside information that it was fitted on.
add_rule_warnings <- function(report, evaluation) {
  own <- evaluation$warnings
  of_rule <- own$code %in% c("training_rows", "outside_missing")
  report$warnings <- rbind(report$warnings, own[of_rule, ])
  report
}

sq_retention_ci <- function(x, bins, ..., weights = NULL, level = 0.95,
                            n_bins = NULL) {
  level <- as_number(level, "level")
  rule <- rule_if_any(bins)
  job <- prepare(x, weights, named_options(...), rule)
  if (!is.null(rule)) {
    evaluation <- evaluate_rule(rule, job, NULL, level)
    return(signal_warnings(add_rule_warnings(evaluation$interval, evaluation)))
  }
  job <- with_labels(job, bins, n_bins)
  deliver(.Call(
    C_RetentionCi, handle_of(job$table), job$labels, job$n_bins, level,
    options_handle(job$options)
  ), "sq_interval")
}

sq_compare <- function(x, a, b, ..., weights = NULL, level = 0.95) {
  level <- as_number(level, "level")
  rule <- rule_if_any(a) %||% rule_if_any(b)
  job <- prepare(x, weights, named_options(...), rule)
  if (is_rule(a) && is_rule(b)) {
    return(deliver(.Call(
      C_RulesCompare, handle_of(rule), handle_of(rule_of(b, "b")),
      handle_of(job$table), level, options_handle(job$options)
    ), "sq_comparison"))
  }
  first <- with_labels(job, a, NULL, "a")
  second <- with_labels(first, b, NULL, "b")
  comparison <- as_report(.Call(
    C_LabelsCompare, handle_of(job$table), first$labels, second$labels,
    c(first$n_bins, second$n_bins), level, options_handle(second$options)
  ), "sq_comparison")
  if (!is.null(rule)) {
    evaluation <- evaluate_rule(rule, job, NULL, level)
    comparison <- add_rule_warnings(comparison, evaluation)
  }
  signal_warnings(comparison)
}
