scores <- normal_scores(1000)
fit <- sq_fit(scores, 4, provenance = "exact")
sweep <- suppressWarnings(sq_sweep(scores, 1:4, target_retention = 0.5))

test_that("printing gives the main figures and their kind", {
  expect_output(print(fit), sprintf("%.6f of the exact", fit$retention))
  expect_output(print(sq_fit(scores, 4)), "surrogate")
  expect_output(print(fit$rule), "4 bins for 2 scores \\(location, scale\\)")
  expect_output(print(sq_table(scores)), "1000 rows")
  expect_output(print(sq_accumulator(3)), "3 bins")
  expect_output(print(sweep), "Fewest bins that reach 0.5")
  expect_output(print(sq_certify_labels(scores, fit)), "exchange_stable +1")
  expect_output(print(summary(fit)), "sigma_binned")
  expect_identical(summary(fit)$bins$rows, tabulate(fit$labels))
})

test_that("plots cover their data and take graphical parameters", {
  pdf(NULL)
  on.exit(dev.off())
  axes_cover <- function(x, y) {
    ends <- par("usr")
    all(x >= ends[1], x <= ends[2], y >= ends[3], y <= ends[4])
  }
  plot(fit, scores[, 2:1], main = "Mine", pch = 1)
  expect_true(axes_cover(scores[, "location"], scores[, "scale"]))
  plot(fit, scores, columns = "scale")
  expect_true(axes_cover(scores[, "scale"], 1:4))
  plot(fit, col = "grey")
  expect_true(axes_cover(1, 0:1))
  plot(sweep)
  expect_true(axes_cover(1:4, na.omit(as.data.frame(sweep)$lower)))
})
