scores <- normal_scores(400)

test_that("a fit's figures are those of its labels", {
  weights <- runif(400)
  fit <- sq_fit(scores, 5, weights = weights)
  expected <- by_definition(scores, fit$labels, weights)
  expect_setequal(fit$labels, 1:5)
  expect_equal(fit$retention, expected$retention)
  expect_equal(fit$fisher_unbinned, expected$unbinned)
  expect_equal(fit$fisher_binned, expected$binned)
  means <- rowsum(scores * weights, fit$labels) / fit$bin_weights
  expect_equal(unname(fit$bin_means), unname(means))
  expect_identical(fit$bin_counts, tabulate(fit$labels))
  expect_identical(predict(fit, scores), fitted(fit))
  expect_identical(fit$profiled_retention, NA_real_)
  expect_identical(sq_fields(fit)$name, names(fit))
  expect_true("schur_binned" %in% names(fit) && is.null(fit$schur_binned))
})

test_that("vectors, integers, data frames and tables give the same fit", {
  whole <- round(10 * scores)
  expected <- sq_fit(whole, 4)$labels
  storage.mode(whole) <- "integer"
  expect_identical(sq_fit(whole, 4)$labels, expected)
  expect_identical(sq_fit(as.data.frame(whole), 4)$labels, expected)
  expect_identical(sq_fit(sq_table(whole), 4L)$labels, expected)
  expect_identical(sq_fit(c(-9L, 8L, -8L, 9L), 2)$labels, c(1L, 2L, 1L, 2L))
})

test_that("predict matches columns by name where both sides have names", {
  fit <- sq_fit(scores, 4)
  frame <- data.frame(id = "a", scores[, 2:1])
  expect_identical(predict(fit, frame), fit$labels)
  expect_identical(predict(fit, scores[, 2:1]), fit$labels)
  expect_identical(predict(fit, unname(scores)), fit$labels)
  expect_identical(predict(sq_fit(unname(scores), 4), scores), fit$labels)
  expect_identical(predict(fit, frame[0, ]), integer())
  expect_error(predict(fit, frame[-2]), "no column 'scale'")
  expect_error(predict(fit, cbind(scores, scale = 1)), "more than one")
  expect_error(predict(fit, scores[, 1]), "1 column but the rule takes 2")
  expect_error(predict(fit, data = scores), "only with newdata")
})

test_that("missing values are refused by row", {
  fit <- sq_fit(scores, 3)
  for (bad in c(NA, NaN, Inf)) {
    broken <- replace(scores, 407, bad)
    expect_error(sq_fit(broken, 3), "row 7\\b", class = "sq_error_invalid_data")
    expect_error(predict(fit, as.data.frame(broken)), "row 7\\b")
    expect_error(sq_fit(1:3, 2, weights = c(1, bad, 1)), "row 2\\b")
  }
  expect_error(sq_fit(c(1L, 2L, NA), 2), "row 3\\b")
  expect_error(sq_information(1:3, c(1, NA, 2)), "row 2\\b")
  expect_error(sq_table(1:3, classes = c("a", "b", NA)), "row 3\\b")
  expect_error(sq_table(1:3, classes = c(1, NA, 2)), "row 2\\b")
})

test_that("other bad input is named", {
  expect_error(sq_fit(data.frame(a = factor(1:3)), 2), "column 'a'.*factor")
  expect_error(sq_fit(letters, 2), "numeric")
  expect_error(sq_fit(scores, 2.5), "n_bins is 2.5")
  expect_error(sq_fit(scores, 3, weights = 1:2), "length 2.*length 400")
  expect_error(sq_fit(sq_table(scores), 3, weights = 1:400), "belong")
  expect_error(sq_information(1:3, c(1, 0, 2)), "row 2\\b")
  expect_error(sq_information(1:3, c(1, 1.5, 2)), "row 2\\b")
  expect_error(sq_fit(scores, 1), class = "sq_error_refused")
})

test_that("options go by name, with the library's types", {
  profiled <- function(...) {
    suppressWarnings(
      sq_fit(scores, 4, criterion = "profiled", ...),
      classes = "sq_warning_nuisance_noise"
    )
  }
  by_name <- profiled(interest = "scale", seed = 2^40, threads = 2)
  expect_identical(by_name$interest, 2L)
  expect_identical(profiled(interest = 2, seed = 2^40)$labels, by_name$labels)
  expect_gte(min(sq_fit(scores, 4, min_bin_rows = 90)$bin_counts), 90)
  free <- profiled(interest = 2, free_labels = TRUE)
  expect_error(predict(free, scores), "free_labels")
  expect_error(sq_fit(scores, 3, sead = 1), "did you mean 'seed'")
  expect_error(sq_fit(scores, 3, seed = 0.5), class = "sq_error_wrong_type")
  expect_error(sq_fit(scores, 3, 1), "must be named")
  expect_error(sq_fit(scores, 3, index_base = 0), "always 1")
  expect_error(sq_fit(sq_table(scores), 3, provenance = "exact"), "table")
  expect_equal(sq_version(), package_version(sq_build_info()$version))
})

test_that("the library's warnings are signalled, kept and printed", {
  expect_warning(
    fit <- sq_fit(unname(scores[, c(1, 1)]), 3), class = "sq_warning_rank"
  )
  expect_identical(fit$warnings$code, "rank")
  expect_output(print(fit), "Warning: .*\\[rank\\]")
})

test_that("callbacks are called, and their conditions reach the caller", {
  table <- sq_table(scores)
  fractions <- levels <- NULL
  sq_fit(
    table, 4, progress = function(stage, done) fractions <<- c(fractions, done),
    log = function(text, level) levels <<- c(levels, level)
  )
  expect_true(length(fractions) > 0 && all(fractions >= 0 & fractions <= 1))
  expect_identical(unique(levels), "info")
  expect_gt(length(capture_messages(sq_fit(table, 4, log = TRUE))), 0)
  mine <- function(...) stop(errorCondition("enough", class = "mine"))
  expect_error(sq_fit(table, 4, progress = mine), class = "mine")
  expect_error(sq_fit(table, 4, log = mine), class = "mine")
})
