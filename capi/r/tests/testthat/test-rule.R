scores <- normal_scores(400)
fit <- sq_fit(scores, 4, criterion = "profiled", interest = "scale")

test_that("a rule read from a file or from text counts from 1", {
  path <- sq_save_rule(fit, tempfile())
  for (rule in list(sq_load_rule(path), sq_rule_from_json(readLines(path)))) {
    expect_identical(predict(rule, scores), fit$labels)
    expect_identical(rule$interest, 2L)
    expect_identical(sq_rule_to_json(rule), sq_rule_to_json(fit))
  }
  expect_error(sq_load_rule(tempfile()), class = "sq_error_io_error")
  expect_error(sq_rule_from_json("{"), class = "sq_error_bad_format")
  expect_match(sq_export_rule(fit, "cut"), "cut_predict", fixed = TRUE)
})

test_that("a rule's coefficients give its bins", {
  rule <- fit$rule
  costs <- rule$offsets + rule$slopes %*% (t(scores) - rule$anchor)
  expect_identical(apply(costs, 2, which.min), fit$labels)
})

test_that("fits and rules survive saveRDS", {
  for (copy in list(saved_and_read(fit), saved_and_read(fit$rule))) {
    expect_identical(predict(copy, scores), fit$labels)
    gc()
    expect_identical(predict(saved_and_read(copy), scores), fit$labels)
  }
})

test_that("fits go to forked children and come back from them", {
  table <- sq_table(scores)
  here <- sq_fit(table, 3, threads = 2)
  results <- parallel::mclapply(1:2, mc.cores = 2, function(i) {
    list(labels = predict(fit, scores), fit = sq_fit(table, 3, threads = 2))
  })
  for (result in results) {
    expect_identical(result$labels, fit$labels)
    expect_identical(predict(result$fit, scores), here$labels)
  }
})

test_that("other saved handles say that they did not survive", {
  table <- saved_and_read(sq_table(scores))
  expect_error(sq_fit(table, 3), "table did not survive")
  expect_error(as.matrix(table), "table did not survive")
  transform <- saved_and_read(sq_transform(2, transform_input = "scores"))
  expect_error(predict(transform, scores), "transform did not survive")
  sums <- saved_and_read(sq_accumulator(fit))
  expect_error(sq_accumulate(sums, scores), "accumulator did not survive")
})

test_that("names that are not ASCII are kept", {
  latin1 <- iconv("gr\u00f6\u00dfe", "UTF-8", "latin1")
  colnames(scores) <- c("\u03bc", latin1)
  named <- sq_fit(scores, 3)
  rule <- saved_and_read(named$rule)
  expect_identical(rule$column_names, c("\u03bc", "gr\u00f6\u00dfe"))
  expect_identical(predict(rule, scores[, 2:1]), named$labels)
})
