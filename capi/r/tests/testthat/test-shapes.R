events <- simulated_events()
search <- search_of(events)

test_that("a grid's edges are a list, and its last feature counts fastest", {
  grid <- sq_design(search, 6, on = c("x", "y"))
  cell <- function(name) findInterval(events[[name]], grid$edges[[name]])
  bins <- cell("x") * (length(grid$edges$y) + 1L) + cell("y") + 1L
  expect_identical(predict(grid, rev(events)), bins)
  expect_design_of(events, grid, bins)
  expect_output(print(grid), grid$conditions[2], fixed = TRUE)
  expect_output(print(grid$rule), grid$conditions[2], fixed = TRUE)
  given <- sq_design(search, on = c("x", "y"), edges = grid$edges)
  expect_design_of(events, given, bins)
  expect_error(
    sq_design(search, on = c("x", "y"), edges = rev(grid$edges)), "names y, x"
  )
})

test_that("a tree's bins are its boxes, and a stored tree can be judged", {
  tree <- sq_design(search, 5, on = c("x", "y"), shape = "tree")
  bins <- apply(events[c("x", "y")], 1, function(row) {
    which(colSums(t(tree$lower) <= row & row < t(tree$upper)) == 2)
  })
  expect_identical(predict(tree, events), unname(bins))
  expect_design_of(events, tree, bins)
  expect_warning(
    judged <- sq_design(search, rule = saved_and_read(tree$rule)),
    class = "sq_warning_rows_chose_rule"
  )
  expect_design_of(events, judged, bins)
})

test_that("cells take a classifier's outputs", {
  outputs <- exp(cbind(p_higgs = events$y, p_top = -events$x, p_other = 0))
  rows <- cbind(events, outputs / rowSums(outputs))
  cells <- sq_design(
    search_of(rows), 4, on = colnames(outputs), shape = "cells"
  )
  expect_design_of(events, cells, predict(cells, rows))
})

test_that("thinned rows are read a second time", {
  thinned <- sq_design(search, 4, on = c("x", "y"), kept_rows = 1000)
  expect_lt(thinned$searched_share, 1)
  expect_design_of(events, thinned, predict(thinned, events))

  sums <- sq_sums(search, on = c("x", "y"), kept_rows = 1000)
  expect_error(sq_design(sums, 4), "refill", class = "sq_error_not_available")
  refill <- function(again) sq_add_rows(again, "higgs", events)
  expect_identical(sq_design(sums, 4, refill = refill)$sigma, thinned$sigma)
})

test_that("each channel has its bins and its rule", {
  control <- events$y < 0
  regions <- search_of(cbind(events, control))
  regions$channel <- list(
    list(name = "SR", where = list(control = FALSE), on = "x", bins = 3),
    list(name = "CR", where = list(control = TRUE), on = "y", edges = -1)
  )
  both <- sq_design(regions)
  signal <- both$channels$SR
  bins <- ifelse(
    control, signal$n_bins + (events$y >= -1),
    findInterval(events$x, signal$edges$x)
  ) + 1L
  expect_design_of(events, both, bins)
  expect_identical(both$channels$CR$first_bin, signal$n_bins + 1L)
  expect_identical(
    predict(both, events[!control, ], channel = "SR"), bins[!control]
  )
  expect_null(both$rule)
  expect_error(predict(both, events), "SR, CR")
  expect_output(print(both), "2 +CR: y >= -1")
  judged <- suppressWarnings(sq_design(regions, rule = both))
  expect_design_of(events, judged, bins)
})
