# Designs and merged workspaces print their errors, their bins and the
# baselines.

short <- function(x, digits = 4) {
  trimws(formatC(x, digits = digits, format = "fg"))
}

with_error <- function(x, error) {
  paste0(short(x), ifelse(error > 0, paste(" +-", short(error, 2)), ""))
}

# A named list of columns, each as wide as its longest entry.
say_table <- function(columns) {
  padded <- Map(function(heading, cells) {
    format(c(heading, cells))
  }, names(columns), columns)
  lines <- do.call(paste, c("", unname(padded), sep = "  "))
  writeLines(trimws(lines, "right"))
}

say_baselines <- function(x) {
  if (length(x$baselines) == 0) return()
  listed <- as_frame(x$baselines, c("name", "n_bins", "meets_floors"))
  errors <- lapply(seq_along(x$interest), function(i) {
    vapply(x$baselines, function(baseline) short(baseline$sigma[[i]]), "")
  })
  say_table(c(
    list(baseline = listed$name, bins = listed$n_bins),
    stats::setNames(errors, paste("error on", x$interest)),
    list("meets the floors" = ifelse(listed$meets_floors == 1, "yes", "no"))
  ))
}

print.sq_design <- function(x, ...) {
  writeLines(if (x$resamples == 0) {
    paste0("In-sample error on ", x$interest, ": ", short(x$sigma))
  } else {
    paste0(
      "Expected error on ", x$interest, ": ",
      with_error(x$sigma, x$sigma_error), " (", short(x$sigma_in_sample),
      " in sample)"
    )
  })
  for (i in which(is.finite(x$significance) & is.finite(x$limit))) {
    say(
      "Significance ", short(x$significance[[i]], 3), " sigma, and ",
      x$interest[[i]], " < ", short(x$limit[[i]], 3), " at 95% CL"
    )
  }
  say_table(list(
    sample = as_frame(x$samples, "name")$name,
    events = short(colSums(x$yields)), rows = short(x$sample_rows)
  ))
  say_table(list(
    bin = sequence(as_frame(x$channels, "n_bins")$n_bins), holds = x$conditions,
    signal = short(x$signal), background = short(x$background)
  ))
  say_baselines(x)
  finish_printing(x)
}

print.sq_rebinning <- function(x, ...) {
  validated <- x$validated == 1
  writeLines(paste0(
    if (validated) "Error on " else "In-sample error on ", x$interest,
    if (validated) ", on the validation workspace", ": ", short(x$sigma)
  ))
  listed <- as_frame(x$channels, c("name", "n_bins", "n_original_bins"))
  say_table(list(
    channel = listed$name,
    bins = paste(listed$n_bins, "of", listed$n_original_bins),
    starts = vapply(x$starts, toString, "")
  ))
  say_baselines(x)
  finish_printing(x)
}

print.sq_design_comparison <- function(x, ...) {
  writeLines(paste0(
    "A's error on ", names(x$ratio), " over B's: ",
    with_error(x$ratio, x$ratio_error), " (", short(x$sigma_a), " against ",
    short(x$sigma_b), ")"
  ))
  say("Verdict: ", x$verdict)
  finish_printing(x)
}

print.sq_sums <- function(x, ...) {
  say("Sums on ", toString(x$on), ", for rows of these sources:")
  say_table(list(
    source = names(x$sources),
    columns = vapply(x$sources, function(source) toString(source$columns), "")
  ))
  finish_printing(x)
}

say_feature_rule <- function(x) {
  say(
    "A rule with ", x$n_bins, " bins in ", toString(x$column_names), " (",
    x$kind, ")."
  )
  if (nzchar(x$channel)) say("It is only for rows of ", x$channel, ".")
  if (length(x$conditions) > 0) {
    say_table(list(bin = seq_len(x$n_bins), holds = x$conditions))
  }
  invisible(x)
}
