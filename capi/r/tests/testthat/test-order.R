test_that("nothing goes by position beside columns that were reordered", {
  fit <- sq_fit(normal_scores(500), 4, criterion = "profiled", interest = 1)
  truth <- normal_scores(500, seed = 2)
  noisy <- truth + rnorm(1000, sd = 0.1)
  swapped <- noisy[, 2:1]
  expect_error(
    sq_evaluate(swapped, fit, truth = unname(truth[, 2:1])), "in either"
  )
  expect_error(sq_information(swapped, fit, interest = 1), "in either")
  expect_error(
    sq_information(swapped, fit, outside_information = diag(2)), "in either"
  )
  expect_equal(
    sq_evaluate(swapped, fit, truth = truth[, 2:1])$delivered$retention,
    sq_evaluate(noisy, fit, truth = unname(truth))$delivered$retention
  )
})

test_that("outside information goes by its names", {
  scores <- normal_scores(500)
  bins <- predict(sq_fit(scores, 4), scores)
  outside <- diag(c(400, 0))
  dimnames(outside) <- rep(list(c("scale", "location")), 2)
  expect_equal(
    sq_information(scores, bins, outside_information = outside)$sigma_binned,
    sqrt(diag(solve(by_definition(scores, bins)$binned + diag(c(0, 400))))),
    ignore_attr = TRUE
  )
  colnames(outside) <- c("scale", "mass")
  expect_error(
    sq_information(scores, bins, outside_information = outside), "has names"
  )
})

test_that("names of fractions never contradict their place", {
  ratios <- cbind(background = c(1, 2, 0.5), signal = c(3, 0.1, 1))
  expect_equal(
    sq_mixture_scores(ratios, c(Signal = 0.1, Background = 0.9)),
    sq_mixture_scores(ratios, c(0.9, 0.1))
  )
  expect_error(
    sq_mixture_scores(ratios, c(signal = 0.1, bkg = 0.9)), "another order"
  )
})

test_that("new rows have the rule's kind of weights", {
  counts <- rep(c(10, 30), 250)
  fit <- sq_fit(
    normal_scores(500), 4, weights = counts, weight_kind = "frequency"
  )
  fresh <- normal_scores(500, seed = 2)
  expect_equal(
    sq_retention_ci(fresh, fit, weights = counts)$standard_error,
    sq_retention_ci(fresh[rep(1:500, counts), ], fit)$standard_error
  )
})

test_that("a rule's inputs are not taken for its scores", {
  events <- two_classes(300)[-1]
  transform <- sq_transform(
    names(events), priors = c(0.5, 0.5), fractions = c(0.2, 0.8)
  )
  fit <- sq_fit(sq_table(events, transform = transform), 3)
  expect_error(confint(fit, newdata = events), "sq_transform_of")
})
