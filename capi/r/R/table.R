# Tables of weighted scores.

as_table_object <- function(handle, options) {
  general <- options[names(options) %in% options_of_topic("general")]
  fields <- .Call(C_TableReport, handle, options_handle(general))
  with_handle(as_report(fields, "sq_table"), handle)
}

class_sizes <- function(options) options[["fractions"]] %||% options[["yields"]]

# The order of named classes. Fractions and yields go by that order, so text is
# never just sorted where there are any.
order_of_classes <- function(classes, options, transform) {
  sizes <- class_sizes(options)
  for (order in list(class_of_input(transform$input_names), names(sizes))) {
    if (length(order) > 0 && all(classes %in% order)) return(order)
  }
  if (is.factor(classes)) return(levels(classes))
  if (length(c(sizes, transform$fractions, transform$yields)) > 0) {
    fail(
      "classes are text, and nothing says which fraction or yield each has; ",
      "give class_names in their order"
    )
  }
  sort(unique(classes), method = "radix")
}

# Turns classes given by name into numbers and class_names.
number_classes <- function(options, transform, class_names = NULL) {
  classes <- options[["classes"]]
  if (!is.factor(classes) && !is.character(classes)) return(options)
  refuse_missing(classes, "classes")
  if (length(class_names) == 0 || !all(classes %in% class_names)) {
    class_names <- NULL
  }
  known <- options[["class_names"]] %||% class_names %||%
    order_of_classes(classes, options, transform)
  numbers <- match(classes, known)
  if (anyNA(numbers)) {
    row <- which(is.na(numbers))[1]
    fail(
      "row ", row, " has the class '", classes[row],
      "', which is not in class_names", status = "invalid_data"
    )
  }
  utils::modifyList(options, list(classes = numbers, class_names = known))
}

# New rows for a rule hold the scores that it was fitted on, unless the options
# say otherwise.
score_table <- function(x, weights, options, rule = NULL, name = "x") {
  inputs <- rule$transform$input_names
  if (length(inputs) > 0 && all(inputs %in% colnames(x)) &&
        !all(rule$column_names %in% colnames(x))) {
    fail(
      "these rows hold the rule's inputs, not its scores; give ",
      "sq_table(rows, transform = sq_transform_of(rule)) instead"
    )
  }
  scores <- take_columns(x, rule$column_names, name)
  options <- with_defaults(options, list(
    column_names = names_of_columns(scores),
    provenance = rule$provenance, model = rule$model,
    weight_kind = if (!is.null(weights)) rule$weight_kind
  ))
  inherited <- if (is.null(class_sizes(options))) rule$class_names
  options <- number_classes(options, rule$transform, inherited)
  handle <- .Call(
    C_TableCreate, scores, as_weights(weights), options_handle(options)
  )
  table <- as_table_object(handle, options)
  places <- match(rule$column_names, colnames(x))
  if (is.unsorted(places, na.rm = TRUE)) attr(table, "reordered") <- TRUE
  table
}

# For an argument that goes by position, beside columns that went by name.
require_one_order <- function(table, name) {
  if (isTRUE(attr(table, "reordered"))) {
    fail(
      "the columns are in another order than the rule's, so ", name,
      " could be in either; use their names, or the order ",
      toString(table$column_names, width = 200)
    )
  }
}

# Puts outside information in the order of the scores, where it has names.
align_outside <- function(options, column_names) {
  outside <- options[["outside_information"]]
  given <- colnames(outside) %||% rownames(outside)
  if (is.null(given) || length(column_names) == 0) return(options)
  places <- match(column_names, given)
  if (anyNA(places) || any(dim(outside) != length(places)) ||
        !identical(rownames(outside) %||% given, given)) {
    fail(
      "outside_information has names, so it needs a row and a column for each ",
      "of ", toString(column_names, width = 200), ", in one order"
    )
  }
  options$outside_information <- outside[places, places, drop = FALSE]
  options
}

check_positions <- function(options, table) {
  for (name in c("interest", "truth_columns", "outside_information")) {
    value <- options[[name]]
    if (is.numeric(value) && is.null(dimnames(value))) {
      require_one_order(table, name)
    }
  }
}

sq_table <- function(x, ..., weights = NULL, transform = NULL,
                     provider = NULL) {
  options <- named_options(...)
  if (!is.null(provider)) x <- call_in_batches(provider, "provider", x, options)
  if (is.null(transform)) return(score_table(x, weights, options))
  check_class(transform, "sq_transform", "transform")
  handle <- .Call(
    C_TableFromTransform, handle_of(transform),
    take_columns(x, transform$input_names, "x"), as_weights(weights),
    options_handle(number_classes(options, transform))
  )
  as_table_object(handle, options)
}

# Puts named fractions or yields in the order of the table's classes. The class
# that was named last stays the dependent one.
align_class_sizes <- function(options, class_names) {
  given <- names(class_sizes(options))
  if (is.null(given) || !setequal(given, class_names)) return(options)
  for (name in intersect(c("fractions", "yields"), names(options))) {
    options[[name]] <- per_class(options[[name]], class_names, name)
  }
  with_defaults(options, list(dependent_component = given[length(given)]))
}

# The table and the remaining options of a call that takes a table or scores.
prepare <- function(x, weights, options, rule = NULL) {
  if (inherits(x, "sq_table")) {
    if (!is.null(weights)) fail("weights belong to the table: see sq_table()")
    options <- number_classes(options, x$transform, x$class_names)
  } else {
    x <- score_table(x, weights, options, rule)
    options <- without(options, options_of_topic("table"))
  }
  check_positions(options, x)
  options <- align_outside(options, x$column_names)
  list(table = x, options = align_class_sizes(options, x$class_names))
}

table_rows <- function(table) {
  .Call(C_TableRows, handle_of(table), table$n_rows, table$n_columns)
}

as.matrix.sq_table <- function(x, ...) {
  scores <- table_rows(x)$scores
  if (length(x$column_names) > 0) colnames(scores) <- x$column_names
  scores
}

weights.sq_table <- function(object, ...) table_rows(object)$weights

split_table <- function(table, fraction, options) {
  sides <- .Call(
    C_TableSplit, handle_of(table), as.double(table$n_rows) * table$n_columns,
    fraction, options_handle(options)
  )
  lapply(sides, as_table_object, options)
}

sq_split <- function(x, fraction, ..., weights = NULL) {
  job <- prepare(x, weights, named_options(...))
  split_table(job$table, as_number(fraction, "fraction"), job$options)
}

# The true scores of the rows of `table`.
truth_table <- function(truth, table, truth_columns) {
  if (is.null(truth)) return(NULL)
  is_table <- inherits(truth, "sq_table")
  given <- if (is_table) truth$column_names else colnames(truth)
  by_name <- length(given) > 0 && all(given %in% table$column_names)
  if (!by_name && is.null(truth_columns)) require_one_order(table, "truth")
  if (is_table) return(truth)
  options <- list(
    provenance = "exact", model = table$model, weight_kind = table$weight_kind,
    batch = TRUE
  )
  if (NROW(truth) != table$n_rows) {
    fail("truth has ", NROW(truth), " rows, but the scores have ", table$n_rows)
  }
  score_table(truth, weights(table), options, name = "truth")
}
