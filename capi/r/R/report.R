# Reports as R lists, and their warnings as R conditions.

nested_classes <- c(
  information = "sq_information", delivered = "sq_information",
  interval = "sq_interval", delivered_interval = "sq_interval",
  gap = "sq_comparison"
)

is_report <- function(x) !is.null(attr(x, "descriptions"))

# One row per report, of the given single-valued fields.
as_frame <- function(reports, fields) {
  columns <- lapply(fields, function(field) {
    unlist(lapply(reports, `[[`, field)) %||% character()
  })
  list2DF(stats::setNames(columns, fields))
}

name_axes <- function(report) {
  label <- function(fields, names, setter) {
    for (field in intersect(fields, names(report)[lengths(report) > 0])) {
      if (length(names) > 0) report[[field]] <<- setter(report[[field]], names)
    }
  }
  scores <- report[["column_names"]]
  square <- c("fisher_unbinned", "fisher_binned", "information_loss")
  label(square, scores, `rownames<-`)
  label(c(square, "bin_means", "retained_directions"), scores, `colnames<-`)
  label(c("sigma_unbinned", "sigma_binned"), scores, `names<-`)
  label(
    c("sum_weights", "sum_squared_weights", "counts"), report[["class_names"]],
    `colnames<-`
  )
  report
}

as_report <- function(fields, class = NULL) {
  for (name in names(Filter(is.list, fields))) {
    value <- fields[[name]]
    fields[[name]] <- if (name == "warnings") {
      as_frame(value, c("code", "text"))
    } else if (is_report(value)) {
      as_report(value, nested_classes[names(nested_classes) == name])
    } else {
      lapply(value, as_report)
    }
  }
  structure(name_axes(fields), class = c(unname(class), "sq_report"))
}

# A report that stands for one of the library's objects.
with_handle <- function(report, handle) structure(report, handle = handle)

handle_of <- function(x) attr(x, "handle", exact = TRUE)

check_class <- function(x, class, name) {
  if (!inherits(x, class)) {
    fail(name, " must be an ", paste(class, collapse = " or an "))
  }
}

# The warnings of a report and of those inside it, each text once. `about` tells
# those on the true scores, or on one entry of a sweep, from the rest.
all_warnings <- function(report, about = "") {
  own <- report[["warnings"]] %||% as_frame(NULL, c("code", "text"))
  own$about <- rep(about, nrow(own))
  nested <- Filter(is_report, report)
  truth <- ifelse(startsWith(paste(names(nested)), "delivered"),
                  "true scores: ", about)
  entries <- lapply(report[["entries"]], function(entry) {
    all_warnings(entry, paste0(entry$n_bins, " bins: "))
  })
  found <- do.call(
    rbind, unname(c(list(own), Map(all_warnings, nested, truth), entries))
  )
  found[!duplicated(found$text), ]
}

warning_lines <- function(found) {
  sprintf("%s%s [%s]", found$about, found$text, found$code)
}

warn <- function(code, message) {
  warning(warningCondition(
    message, code = code, class = c(paste0("sq_warning_", code), "sq_warning")
  ))
}

signal_warnings <- function(report) {
  found <- all_warnings(report)
  Map(warn, found$code, warning_lines(found))
  report
}

# What a call hands to the user.
deliver <- function(fields, class = NULL) {
  signal_warnings(as_report(fields, class))
}

sq_fields <- function(report) {
  check_class(report, "sq_report", "report")
  descriptions <- attr(report, "descriptions")
  data.frame(
    name = names(report)[seq_along(descriptions)], description = descriptions
  )
}
